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
	places map[string]place
}

type place struct {
	line int
	// note names the params that went into the value, and where they got theirs.
	note string
}

// locate returns the place of path, or else of the nearest value that holds it.
func (o *origin) locate(path string) place {
	for {
		if p, given := o.places[path]; given || path == "" {
			return p
		}
		path = parentOf(path)
	}
}

func parentOf(path string) string { return path[:max(strings.LastIndexAny(path, ".["), 0)] }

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

func unknown(what, word string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %s", what, literal.Quote(word))
	}
	return fmt.Errorf("unknown %s %s; did you mean %s?", what, literal.Quote(word), literal.Quote(suggest.Nearest(word, valid)))
}

var (
	errTooMany = fmt.Errorf("stopped after %d errors", maxErrors)
	// errReported fails a value whose cause has an error of its own.
	errReported = errors.New("already reported")
)

// An errorList keeps the first maxErrors different errors. Every run of a
// scenario meets the same mistake, which should be reported once.
type errorList struct {
	errs []error
	seen map[string]bool
	// full is set once an error has been dropped, and further work is wasted.
	full bool
}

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

func (l *errorList) err() error {
	if l.full {
		return errors.Join(append(l.errs, errTooMany)...)
	}
	return errors.Join(l.errs...)
}
