package scaffold

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/manifest"
)

// pathsField returns a line of the target that names some of the project's files, as seen from the test.
func pathsField(field string, names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(path.Join("../..", name))
	}
	return fmt.Sprintf("%s: []string{%s},", field, strings.Join(quoted, ", "))
}

// addCRDs names the folder of the project's CRDs, and reports whether there is one.
func (p *project) addCRDs(t *test) bool {
	usual := []string{"config/crd/bases", "package/crds", "config/crds", "config/crd"}
	if p.isProvider() {
		usual[0], usual[1] = usual[1], usual[0]
	}
	found := slices.IndexFunc(usual, func(dir string) bool { return len(p.readManifests(dir)) > 0 })
	if found < 0 {
		t.Marks = append(t.Marks, "There are no CRDs in "+usual[0]+". Generate them, or name their folder here.")
	}
	t.Fields = slices.Insert(t.Fields, 0, pathsField("CRDs", usual[max(found, 0)]))
	return found >= 0
}

// readManifests returns the objects in a file or a folder of the project. It returns none if they cannot be read.
func (p *project) readManifests(name string) []manifest.Manifest {
	found, _ := manifest.NewReader(os.DirFS(p.dir)).Read(name)
	return found
}

// addSamples makes an operator's samples the objects of the test, and returns their kinds.
func (p *project) addSamples(t *test) []string {
	const dir = "config/samples"
	samples := p.readManifests(dir)
	if len(samples) == 0 {
		t.Marks = append(t.Marks, "There are no samples to read in "+dir+". Name a file with an object of each kind here.")
	}
	var kinds []string
	for _, sample := range samples {
		if sample.Object["spec"] == nil && strings.Contains(sample.GetAPIVersion(), ".") {
			t.Marks = append(t.Marks, "The sample "+strconv.Quote(sample.Source.File)+" has no spec. Give it one that the controller can make a resource from.")
		}
		if !slices.Contains(kinds, sample.GetKind()) && p.structOf(sample.GetKind()) != nil {
			kinds = append(kinds, sample.GetKind())
		}
	}
	t.Fields = append(t.Fields, pathsField("Objects", dir))
	return kinds
}

// reference matches a field that names another object or resource.
var reference = regexp.MustCompile(`(Refs?|Selector|Id|ID):`)

// An example is one of a provider's files of manifests.
type example struct {
	file  string
	kinds []string
	// refers is set if it may need an object of another file, and imports if it needs a resource that exists.
	refers, imports bool
}

// readExamples returns those of a provider's examples that can be read.
func (p *project) readExamples() []example {
	var all []example
	// A folder that cannot be read has no examples, which is marked.
	_ = fs.WalkDir(os.DirFS(p.dir), "examples", func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) != ".yaml" && path.Ext(name) != ".yml" {
			return nil
		}
		e := example{file: name}
		for _, m := range p.readManifests(name) {
			spec, _ := m.Object["spec"].(map[string]any)
			settings, _ := yaml.Marshal(spec["forProvider"]) // It was read from YAML.
			e.kinds = append(e.kinds, m.GetKind())
			e.refers = e.refers || reference.Match(settings)
			e.imports = e.imports || m.GetAnnotations()[history.ExternalName] != ""
		}
		if len(e.kinds) > 0 {
			all = append(all, e)
		}
		return nil
	})
	return all
}

func isProviderConfig(kind string) bool { return strings.HasSuffix(kind, "ProviderConfig") }

// isManaged reports whether a kind in a provider's examples is likely to stand for a resource.
func isManaged(kind string) bool {
	return !isProviderConfig(kind) && !slices.Contains([]string{"Secret", "Namespace", "ConfigMap", "StoreConfig", "Provider", "DeploymentRuntimeConfig"}, kind)
}

// addExamples makes one of a provider's examples the objects of the test, and its ProviderConfig the fixture. It returns the objects' kinds.
func (p *project) addExamples(t *test) []string {
	examples := p.readExamples()
	config := slices.IndexFunc(examples, func(e example) bool {
		return slices.ContainsFunc(e.kinds, isProviderConfig) && !slices.ContainsFunc(e.kinds, isManaged)
	})
	switch {
	case config < 0:
		t.Marks = append(t.Marks, "No example is just a ProviderConfig. Add Fixtures with one, and with a Secret of dummy credentials.")
	case !slices.Contains(examples[config].kinds, "Secret"):
		t.Marks = append(t.Marks, "Add to Fixtures the Secret that the ProviderConfig names, with dummy credentials.")
	}
	if config >= 0 {
		t.Fields = append(t.Fields, pathsField("Fixtures", examples[config].file))
	}
	examples = slices.DeleteFunc(examples, func(e example) bool { return e.imports || !slices.ContainsFunc(e.kinds, isManaged) })
	if len(examples) == 0 {
		t.Marks = append(t.Marks, "No example makes a resource. Add Objects, with a file that has a managed resource.")
		return nil
	}
	chosen := examples[max(0, slices.IndexFunc(examples, func(e example) bool { return !e.refers }))]
	if len(examples) > 1 {
		t.Marks = append(t.Marks, fmt.Sprintf("Objects has 1 of %d examples. Choose the kinds to audit, with all that they refer to.", len(examples)))
	}
	t.Fields = append(t.Fields, pathsField("Objects", chosen.file))
	return slices.Compact(slices.DeleteFunc(chosen.kinds, func(kind string) bool { return !isManaged(kind) }))
}
