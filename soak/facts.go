package soak

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/crossplane"
	"github.com/soaksim/soaksim/result"
)

// facts are what the parent of the workers needs to know of a target's files, cloud and functions. They are plain data, so
// that another program can hand them over.
type facts struct {
	// Build is that of the program which has the target.
	Build    result.Build
	Warnings []string
	Findings []result.Finding
	// Capabilities are those of its API. NamesAllActions is set if the target makes no call that the API does not name.
	Capabilities    fakecloud.Capabilities
	NamesAllActions bool
	// InNamespaces is set if any of its objects is in a namespace.
	InNamespaces bool
	// IDAnnotations are the annotations in which its kinds keep their IDs.
	IDAnnotations []string
	// RecordsIDs is set if a person could record an ID on any of its objects, and release it by removing a stamp.
	RecordsIDs bool
}

// gatherFacts checks a target, and returns its facts.
func (t *Target) gatherFacts() (facts, error) {
	if t.remote != nil {
		return t.remote.facts, t.remote.err
	}
	compiled, err := t.compile()
	if err != nil {
		return facts{}, err
	}
	f := facts{Build: instrument.Build(), Warnings: compiled.Warnings, Findings: t.findings(), InNamespaces: len(compiled.Namespaces()) > 0, RecordsIDs: true}
	if api, tells := t.API.(interface{ Capabilities() fakecloud.Capabilities }); tells {
		f.Capabilities, f.NamesAllActions = api.Capabilities(), len(t.Resources) == 0
		f.Capabilities.Immediate = f.Capabilities.Immediate && len(t.Resources) == 0
	}
	for _, kind := range compiled.Kinds {
		reader, _ := kind.(kindReader)
		k := reader.kind
		inAnnotation := k.Field == "" && k.IDs == nil && !reader.hasParts()
		if inAnnotation {
			f.IDAnnotations = append(f.IDAnnotations, cmp.Or(k.Annotation, crossplane.IDAnnotation))
		}
		f.RecordsIDs = f.RecordsIDs && (inAnnotation || k.Field != "") && k.Halted == nil
	}
	slices.Sort(f.IDAnnotations)
	f.IDAnnotations = slices.Compact(f.IDAnnotations)
	return f, nil
}
