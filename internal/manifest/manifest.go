// Package manifest reads Kubernetes objects from files and folders, in the forms in which projects
// keep them. docs/manifests.md lists those forms.
//
// A Reader finds the files. Each is split into documents, and each document holds one object or a list of them.
package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/internal/text/escape"
)

// A Manifest is a Kubernetes object that was read from a file.
type Manifest struct {
	*unstructured.Unstructured
	// Source is where the object starts.
	Source Position
	// tree has the lines of the object's fields. It may be nil.
	tree *yaml.Node
	// bookmark is set on a CRD whose schemas have yet to be read. See Whole.
	bookmark *bookmark
}

// A Position is a line of a file, from 1, or the whole file if Line is 0.
type Position struct {
	File string
	Line int
}

// String returns a text such as "network.yaml:6".
func (p Position) String() string {
	if p.Line == 0 {
		return escape.Line(p.File)
	}
	return fmt.Sprintf("%s:%d", escape.Line(p.File), p.Line)
}

// maxCauseLength bounds a message, which may quote a value of any length.
const maxCauseLength = 2000

// Errorf returns an error that starts with the position. What it quotes from a file is made safe for a terminal.
func (p Position) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", p, escape.Line(escape.Clip(fmt.Sprintf(format, args...), maxCauseLength)))
}

// PositionOf returns where a field such as "spec.rules[0].port" is written, or else where the object starts.
func (m Manifest) PositionOf(field string) Position {
	at := m.Source
	walk(m.tree, func(path string, key, _ *yaml.Node) {
		if path == field && key != nil {
			at.Line = key.Line
		}
	})
	return at
}
