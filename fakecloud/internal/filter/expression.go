package filter

import (
	"fmt"
	"regexp"
	"strings"
)

// comparison matches the first comparison of an expression, and the "and" after it. Wildcards and escapes in
// its value are not modelled, and so do not match.
var comparison = regexp.MustCompile(`^\s*(\(?)\s*([\w./-]+)(\s*!?=\s*|\s+(?:eq|ne)\s+)("[^"*\\]*"|'[^'*\\]*'|[\w./@+-]+)\s*(\)?)(?:\s*$|\s+(?i:and)\s+)`)

// Expression reads comparisons that are joined by "and", in the spelling of Google's APIs or of OData, such as
// `name = "a" AND labels.team != red` or `name eq 'a' and size ne 2`.
func Expression(text string, fields Fields) (Test, error) {
	var tests []Test
	for rest := strings.TrimSpace(text); rest != ""; {
		m := comparison.FindStringSubmatch(rest)
		if m == nil || len(m[1]) != len(m[5]) {
			return nil, fmt.Errorf(`only comparisons with =, !=, eq and ne, joined by "and", are modelled, and not %q`, rest)
		}
		field, operator, value := strings.ReplaceAll(m[2], "/", "."), strings.TrimSpace(m[3]), m[4]
		if err := fields.check(field); err != nil {
			return nil, err
		}
		if value[0] == '"' || value[0] == '\'' {
			value = value[1 : len(value)-1]
		}
		test := Equals(field, value)
		if operator == "!=" || operator == "ne" {
			test = not(test)
		}
		tests = append(tests, test)
		rest = rest[len(m[0]):]
	}
	return All(tests), nil
}
