package scenarios_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/soaksim/soaksim/scenarios"
)

var placed = regexp.MustCompile(`^s\.yaml:[1-9]\d*: `)

func FuzzParse(f *testing.F) {
	for _, text := range []string{clean, sloppy, asJSON, swept, header + "faults: [" + strings.Join(validFaults, ", ") + "]"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		all, err := scenarios.Parse("s.yaml", data)
		if err != nil && !placed.MatchString(err.Error()) {
			t.Fatalf("the error names no line: %v", err)
		}
		for _, s := range all {
			specs, err := s.Specs(nil)
			if err != nil {
				t.Fatalf("parsed, but has no runs: %v", err)
			}
			for _, spec := range specs {
				roundTrip(t, spec)
			}
		}
	})
}

func roundTrip(t *testing.T, spec scenarios.Spec) {
	if err := spec.Validate(); err != nil {
		t.Fatalf("parsed, but is not valid: %v", err)
	}
	text := spec.Marshal()
	again, err := scenarios.Parse("s.yaml", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	specs, err := again[0].Specs(nil)
	if err != nil || len(specs) != 1 || specJSON(specs[0]) != specJSON(spec) {
		t.Fatalf("%s came back as %+v, %v from\n%s", specJSON(spec), specs, err, text)
	}
}
