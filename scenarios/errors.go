package scenarios

import (
	"errors"
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// An origin says where in its file each value of a Spec was given.
type origin struct {
	file string
	// places is keyed by path. The empty path is the scenario itself.
	locations map[string]location
}

// A location is where in a file one value was given.
type location struct {
	line int
	// note is appended to errors. It names the params in the value and says where each was set.
	note string
}

// locate returns the location of path or, if the file does not give it, that of the nearest
// value that contains it.
func (o *origin) locate(path string) location {
	for {
		if p, given := o.locations[path]; given || path == "" {
			return p
		}
		path = parentPath(path)
	}
}

// parentPath drops the last step of a path: "faults[2].kind" gives "faults[2]", which gives
// "faults", which gives "".
func parentPath(path string) string { return path[:max(strings.LastIndexAny(path, ".["), 0)] }

// Errorf returns an error about the value at path, such as "controller.gracePeriod",
// "controller.options.x", "faults[2].kind" or "expect.leak". The message follows the
// file and line where that value was given or, for a Spec written in Go, the scenario's name.
func (s Spec) Errorf(path, format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	if s.origin == nil {
		return fmt.Errorf("scenario %s: %w", literal.Quote(s.Name), cause)
	}
	at := s.origin.locate(path)
	return fmt.Errorf("%s:%d: %w%s", s.origin.file, at.line, cause, at.note)
}

// Gives reports whether the file that the Spec was read from has a value at path, even if that is the default.
func (s Spec) Gives(path string) bool {
	if s.origin == nil {
		return false
	}
	_, given := s.origin.locations[path]
	return given
}

// unknownNameError says that word is not a known name, and suggests the nearest valid one.
// what is the sort of name, such as "field" or "param".
func unknownNameError(what, word string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %s", what, literal.Quote(word))
	}
	return fmt.Errorf("unknown %s %s; did you mean %s?", what, literal.Quote(word), literal.Quote(suggest.Nearest(word, valid)))
}

var (
	errTooMany = fmt.Errorf("stopped after %d errors", maxErrors)
	// errReported marks a value as invalid for a reason that was already reported. An
	// errorList drops it.
	errReported = errors.New("already reported")
)

// An errorList keeps the first maxErrors different errors. Every run of a
// scenario meets the same mistake, which should be reported once.
type errorList struct {
	errs []error
	seen map[string]bool
	// full is set once an error has been dropped. Reading stops then, as no more can be reported.
	full bool
}

// add keeps err, unless it is nil, a repeat, or one too many.
func (l *errorList) add(err error) {
	switch {
	case err == nil || errors.Is(err, errReported) || l.seen[err.Error()]:
	case len(l.errs) == maxErrors:
		l.full = true
	default:
		if l.seen == nil {
			l.seen = map[string]bool{}
		}
		l.seen[err.Error()] = true
		l.errs = append(l.errs, err)
	}
}

// err returns the kept errors joined into one, or nil if there are none.
func (l *errorList) err() error {
	if l.full {
		return errors.Join(append(l.errs, errTooMany)...)
	}
	return errors.Join(l.errs...)
}
