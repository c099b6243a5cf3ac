package scaffold

import (
	"go/ast"
	"path"
	"slices"
	"strings"
)

// addScheme has the test's scheme hold the built-in kinds, and all that main adds to its own. If main adds
// none of the project's, it takes every package of the project that has an AddToScheme.
func (p *project) addScheme(t *test) {
	t.addToScheme("k8s.io/client-go/kubernetes/scheme", "clientgoscheme")
	hasOwn := false
	for f, selector := range nodes[*ast.SelectorExpr](p.mainFiles()...) {
		if from, name := selected(selector); name == "AddToScheme" && f.importOf(from) != "" {
			t.addToScheme(f.importOf(from), from)
			hasOwn = hasOwn || strings.HasPrefix(f.importOf(from), p.module)
		}
	}
	for _, f := range p.files {
		if !hasOwn && f.declares("AddToScheme") {
			t.addToScheme(path.Join(p.module, f.dir), f.Name.Name)
		}
	}
	if len(t.SchemeAdders) == 1 {
		t.Marks = append(t.Marks, "No AddToScheme was found. Add your kinds in newScheme.")
	}
}

// addToScheme has the test call a package's AddToScheme.
func (t *test) addToScheme(importPath, name string) {
	if adder := t.use(importPath, name) + ".AddToScheme"; !slices.Contains(t.SchemeAdders, adder) {
		t.SchemeAdders = append(t.SchemeAdders, adder)
	}
}
