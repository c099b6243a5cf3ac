package scaffold

import (
	"cmp"
	"go/ast"
	"path"
	"slices"
	"strings"
)

const crossplaneRuntime = "github.com/crossplane/crossplane-runtime"

func (p *project) isProvider() bool {
	return strings.Contains(p.goMod, crossplaneRuntime) && (p.has("package") || !p.has("config"))
}

// describeProvider fills in the test of a Crossplane provider. Its options are upstream's defaults, since main makes its own from flags.
func (p *project) describeProvider(t *test) {
	for _, name := range p.addExamples(t) {
		t.Kinds = append(t.Kinds, kind{Name: name})
	}
	setups := p.setupPackages()
	if len(setups) == 0 {
		t.Setup = []string{"// " + Mark + ": No package with a function Setup was found. Add your controllers to the manager here."}
		return
	}
	runtime := crossplaneRuntime
	if strings.Contains(p.goMod, crossplaneRuntime+"/v2 ") {
		runtime += "/v2"
	}
	options := t.use(runtime+"/pkg/controller", "xpcontroller")
	t.Setup = []string{"o := " + options + ".DefaultOptions()", "o.Logger = " + t.use(runtime+"/pkg/logging", "logging") + ".NewLogrLogger(mgr.GetLogger())"}
	if metrics := runtime + "/pkg/statemetrics"; anyImports(p.files, metrics) {
		t.Setup = append(t.Setup, "o.MetricOptions = &"+options+".MetricOptions{PollStateMetricInterval: "+t.use("time", "time")+".Minute, MRStateMetrics: "+
			t.use(metrics, "statemetrics")+".NewMRStateMetrics()}")
	}
	if gated := slices.IndexFunc(setups, setupFunction.isGated); gated >= 0 {
		addGate(t, runtime, setups[gated])
	}
	for _, setup := range setups {
		call := t.use(path.Join(p.module, setup.file.dir), setup.file.Name.Name) + "." + setup.Name.Name + "(mgr, " + setup.options(t) + ")"
		t.Setup = append(t.Setup, "if err := "+call+"; err != nil {\nreturn err\n}")
	}
}

// A setupFunction adds all of a provider's controllers to a manager.
type setupFunction struct {
	*ast.FuncDecl
	file sourceFile
}

func (s setupFunction) isGated() bool { return s.Name.Name == "SetupGated" }

// setupPackages returns the set-up function of each of the provider's packages that is called controller. Of the two that one
// may have, it takes that which does not wait for the CRDs.
func (p *project) setupPackages() []setupFunction {
	var setups []setupFunction
	for _, f := range p.files {
		decl := cmp.Or(f.function("Setup"), f.function("SetupGated"))
		isTop := path.Base(f.dir) == "controller" || (path.Base(path.Dir(f.dir)) == "controller" && slices.Contains([]string{"cluster", "namespaced"}, path.Base(f.dir)))
		if decl != nil && isTop && decl.Type.Params.NumFields() == 2 {
			setups = append(setups, setupFunction{FuncDecl: decl, file: f})
		}
	}
	return setups
}

// options returns the second argument of the function. It marks one that is more than crossplane-runtime's options.
func (s setupFunction) options(t *test) string {
	from, name := selected(s.Type.Params.List[len(s.Type.Params.List)-1].Type)
	importPath := s.file.importOf(from)
	switch {
	case strings.HasPrefix(importPath, crossplaneRuntime):
		return "o"
	case strings.Contains(importPath, "/upjet"):
		t.Setup = append(t.Setup, "// "+Mark+": Fill in Provider, SetupFn and OperationTrackerStore, as main does.")
		if tie := "TieGoroutines: true,"; !slices.Contains(t.Fields, tie) {
			t.Fields = append(t.Fields, tie)
		}
		return t.use(importPath, "tjcontroller") + "." + name + "{Options: o}"
	}
	t.Setup = append(t.Setup, "// "+Mark+": This takes options of its own. Make them from o, as main does.")
	return "o"
}

// addGate has the controllers start when their CRDs are established.
func addGate(t *test, runtime string, setup setupFunction) {
	t.Setup = append(t.Setup, "o.Gate = &"+t.use(runtime+"/pkg/gate", "gate")+".Gate["+t.use("k8s.io/apimachinery/pkg/runtime/schema", "schema")+".GroupVersionKind]{}")
	if gate := runtime + "/pkg/reconciler/customresourcesgate"; !anyImports([]sourceFile{setup.file}, gate) {
		t.Setup = append(t.Setup, "if err := "+t.use(gate, "customresourcesgate")+".Setup(mgr, o); err != nil {\nreturn err\n}")
	}
	t.addToScheme("k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1", "apiextensionsv1")
}

// anyImports reports whether any of some files imports a package.
func anyImports(files []sourceFile, importPath string) bool {
	for _, spec := range nodes[*ast.ImportSpec](files...) {
		if strings.Trim(spec.Path.Value, `"`) == importPath {
			return true
		}
	}
	return false
}
