package literal

import (
	"fmt"
	"strconv"
	"strings"
)

// Percentage reads a number that may end in a percent sign. It returns the number in front of
// the sign, such as 7 for "7%", and whether the sign was there. The caller passes readNumber,
// because scenario files, flags and reports each accept different spellings of a number.
func Percentage(text string, readNumber func(string) (float64, error)) (number float64, hasSign bool, err error) {
	digits, hasSign := strings.CutSuffix(text, "%")
	number, err = readNumber(digits)
	return number, hasSign, err
}

// Fraction reads "0.05" or "5%" as 0.05. Both spellings give exactly the same float.
func Fraction(text string) (float64, error) {
	number, isPercent, err := Percentage(Normalize(text), Float)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s is not a probability; write one such as 0.05 or 5%%", Quote(text))
	case isPercent:
		return ShiftDecimalPoint(number, -2), nil
	}
	return number, nil
}

// LooseFraction is like Fraction, but accepts every number that strconv.ParseFloat does, such as
// "1_000" and "Inf", and no white space. It divides a percentage by 100, so "0.7%" and "0.007"
// can differ in the last bit. Use it to place a value on an axis, not to decide a verdict.
func LooseFraction(text string) (float64, error) {
	number, isPercent, err := Percentage(text, func(digits string) (float64, error) { return strconv.ParseFloat(digits, 64) })
	if isPercent {
		number /= 100
	}
	return number, err
}
