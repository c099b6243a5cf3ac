// Package mistake holds what is wrong with a description, and names the line of each thing.
package mistake

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// Limit is how many mistakes of one description are reported.
const Limit = 20

// A Mistake is something that is wrong with a description.
type Mistake struct {
	// Path leads to the value at fault, by the keys of a file in lower case, as in "collections[2].get".
	Path    string
	Message string
}

// A List is the mistakes of a rest.API that has been given in Go.
type List []Mistake

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, m := range l {
		lines[i] = "rest.API: " + m.Message
	}
	return strings.Join(lines, "\n")
}

// InFile returns an error that gives each mistake with the file's name and its line, or nil if there is none.
func InFile(name string, lines yamlstruct.Lines, mistakes []Mistake) error {
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return lines.Of(a.Path) - lines.Of(b.Path) })
	var errs []error
	for _, m := range mistakes {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, lines.Of(m.Path), strings.TrimSpace(m.Message)))
	}
	return errors.Join(errs...)
}
