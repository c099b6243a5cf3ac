package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/soaksim/soaksim/internal/text/literal"
)

// A scalar knows how to read, check and write one type of single value in a scenario file,
// such as a duration or a probability. The reflect.Value that it gets is never a pointer.
type scalar interface {
	// read stores what text says in v. After an error, v must not be used.
	read(text string, v reflect.Value) error
	// check returns an error if v is not allowed, whether it was read from a file or set in Go.
	check(v reflect.Value) error
	// write returns v as YAML that is valid inside a flow collection.
	write(v reflect.Value) string
	// schemas returns a JSON Schema for each spelling of the value, other than a param reference.
	schemas() []schema
}

// A textValue is free text.
type textValue struct{}

func (textValue) read(text string, v reflect.Value) error {
	v.SetString(text)
	return nil
}

func (textValue) check(v reflect.Value) error {
	switch {
	case v.Len() > maxText:
		return errTextTooLong
	case !utf8.ValidString(v.String()):
		return errors.New("the text is not valid UTF-8")
	}
	return nil
}

var errTextTooLong = fmt.Errorf("the text is longer than the limit of %d KiB", maxText>>10)

func (textValue) write(v reflect.Value) string { return quote(escapeParams(v.String())) }

// A keywordValue is one of the listed words. A file may give it in any letter case.
type keywordValue []string

func keywords[T ~string](words ...T) keywordValue { return toStrings(words) }

func toStrings[T ~string](words []T) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = string(word)
	}
	return all
}

func (k keywordValue) read(text string, v reflect.Value) error {
	v.SetString(literal.Normalize(text))
	return k.check(v)
}

func (k keywordValue) check(v reflect.Value) error {
	if !slices.Contains(k, v.String()) {
		return unknownNameError("value", v.String(), k)
	}
	return nil
}

func (keywordValue) write(v reflect.Value) string { return quote(v.String()) }

// A boolValue is true or false, which a file may also spell yes, no, on or off.
type boolValue struct{}

func (boolValue) read(text string, v reflect.Value) error {
	b, err := literal.Bool(text)
	v.SetBool(b)
	return err
}

func (boolValue) check(reflect.Value) error    { return nil }
func (boolValue) write(v reflect.Value) string { return strconv.FormatBool(v.Bool()) }

// An intValue is a whole number from min to max.
type intValue struct{ min, max int64 }

func (i intValue) read(text string, v reflect.Value) error {
	n, err := literal.Int(text)
	if err != nil {
		return err
	}
	v.SetInt(n)
	// The number is checked here too, because a 32-bit field would wrap it.
	return i.check(reflect.ValueOf(n))
}

func (i intValue) check(v reflect.Value) error {
	n := v.Int()
	switch {
	case n < i.min:
		return fmt.Errorf("must be at least %d, not %d", i.min, n)
	case n > i.max:
		return fmt.Errorf("%d is above the limit of %d", n, i.max)
	}
	return nil
}

func (intValue) write(v reflect.Value) string { return strconv.FormatInt(v.Int(), 10) }

// A probabilityValue is a number from 0 to 1, which a file may also give as a percentage.
type probabilityValue struct{}

func (probabilityValue) read(text string, v reflect.Value) error {
	p, err := literal.Fraction(text)
	plain, plainErr := literal.Float(text)
	lacksPercentSign := plainErr == nil && plain > 1 && plain <= 100
	if lacksPercentSign {
		return fmt.Errorf("a probability is between 0 and 1, not %[1]v; for %[1]v percent write %[1]v%% or %[2]v",
			plain, literal.ShiftDecimalPoint(plain, -2))
	}
	v.SetFloat(p)
	return err
}

func (probabilityValue) check(v reflect.Value) error {
	if p := v.Float(); p >= 0 && p <= 1 {
		return nil
	}
	return fmt.Errorf("a probability is between 0 and 1 (100%%), not %v", v.Float())
}

func (probabilityValue) write(v reflect.Value) string { return literal.FormatFloat(v.Float()) }

// A rateValue counts calls a second.
type rateValue struct{}

// minRate keeps the wait for one token far inside the limit of a duration.
const minRate = 1e-6

func (rateValue) read(text string, v reflect.Value) error {
	rate, err := literal.Float(text)
	v.SetFloat(rate)
	return err
}

func (rateValue) check(v reflect.Value) error {
	if rate := v.Float(); rate == 0 || rate >= minRate && rate <= maxCount {
		return nil
	}
	return fmt.Errorf("must be between %s and %d calls a second, not %v", literal.FormatFloat(minRate), maxCount, v.Float())
}

func (rateValue) write(v reflect.Value) string { return literal.FormatFloat(v.Float()) }

// A durationValue is a single time.Duration that is not negative.
type durationValue struct {
	// never allows Never, and positive refuses 0s.
	never, positive bool
}

func (durationValue) read(text string, v reflect.Value) error {
	d, err := parseDuration(text)
	v.SetInt(int64(d))
	return err
}

func (d durationValue) check(v reflect.Value) error {
	return rangeValue{never: d.never, positive: d.positive}.checkRange(Fixed(time.Duration(v.Int())))
}

func (durationValue) write(v reflect.Value) string { return formatDuration(time.Duration(v.Int())) }

// A rangeValue is a Range of durations.
type rangeValue struct {
	// never allows Never, signed allows negative durations, and positive refuses 0s.
	never, signed, positive bool
	// bounds is set when nothing is drawn from the range, so that it has no distribution.
	bounds bool
}

func (rangeValue) read(text string, v reflect.Value) error {
	r, err := ParseRange(text)
	v.Set(reflect.ValueOf(r))
	return err
}

func (rv rangeValue) check(v reflect.Value) error { return rv.checkRange(v.Interface().(Range)) }

func (rv rangeValue) checkRange(r Range) error {
	err := r.checkEnds()
	switch {
	case err != nil:
		return err
	case r.Min == Never && rv.never:
		return nil
	case r.Min == Never:
		return errors.New("never is valid only for deleteAfter, replaceAfter and tokenLifetime")
	case r.Max > literal.MaxDuration || r.Min < -literal.MaxDuration:
		return fmt.Errorf("%s is longer than the limit of 10 years", r)
	case r.Min < 0 && !rv.signed:
		return fmt.Errorf("cannot be negative, but is %s", r)
	case r.Min == 0 && rv.positive:
		return fmt.Errorf("must stay above 0s, but is %s", r)
	case r.Tail && rv.bounds:
		return errors.New("cannot be longtail: it gives a first and a longest delay, not a draw")
	}
	return nil
}

func (rangeValue) write(v reflect.Value) string { return v.Interface().(Range).String() }
