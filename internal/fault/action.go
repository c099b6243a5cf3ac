package fault

import (
	"regexp"
	"strings"
)

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// MatchesAction reports whether the name of a call passes a fault's "action" filter, which may be empty.
// Letter case and spacing do not matter, and nor does what the placeholders of a route are called.
func MatchesAction(filter, action string) bool {
	essence := func(name string) string {
		return placeholder.ReplaceAllString(strings.Join(strings.Fields(name), " "), "{}")
	}
	return filter == "" || filter == action || (action != "" && strings.EqualFold(essence(filter), essence(action)))
}
