package scaffold

import (
	"errors"
	"go/ast"
)

// describeOperator fills in the test of a kubebuilder project.
func (p *project) describeOperator(t *test) error {
	main := newCopier(p, t)
	for f, call := range nodes[*ast.CallExpr](p.mainFiles()...) {
		if _, name := selected(call.Fun); name == "SetupWithManager" {
			main.copySetup(f, call)
		}
	}
	if len(t.Setup) == 0 {
		if !p.has("PROJECT") && !p.has("config") {
			return errors.New("it is neither a kubebuilder project, with a PROJECT file or a config folder, nor a Crossplane provider, with package/crds")
		}
		t.Setup = []string{"// " + Mark + ": No call of SetupWithManager was found in main. Add your controllers to the manager here."}
	}
	for _, name := range p.addSamples(t) {
		t.Kinds = append(t.Kinds, p.describeKind(t, name))
	}
	return nil
}
