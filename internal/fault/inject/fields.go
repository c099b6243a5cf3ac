package inject

import (
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/scenarios"
)

// KindOf returns the descriptor of a scenario's fault. It is nil only if the fault is not valid.
func KindOf(f scenarios.Fault) *fault.Kind { return fault.Lookup(string(f.Kind)) }

// LengthOf returns the field of a valid fault from which the length of each firing is drawn.
func LengthOf(f *scenarios.Fault) *scenarios.Range {
	if KindOf(*f).LengthField() == "by" {
		return &f.By
	}
	return &f.For
}
