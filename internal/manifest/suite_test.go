package manifest_test

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/manifest"
)

func TestManifest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "manifest")
}

// files maps the path of each file to its contents.
type files map[string]string

// A reading is what came of some files. Each object is given as "Kind/name file:line".
type reading struct {
	manifests         []manifest.Manifest
	objects, warnings []string
	err               error
}

func (f files) read(paths ...string) reading {
	system := fstest.MapFS{}
	for name, contents := range f {
		system[name] = &fstest.MapFile{Data: []byte(contents)}
	}
	reader := manifest.NewReader(system)
	var r reading
	r.manifests, r.err = reader.Read(paths...)
	for _, m := range r.manifests {
		r.objects = append(r.objects, m.GetKind()+"/"+m.GetName()+" "+m.Source.String())
	}
	r.warnings = reader.Warnings()
	return r
}

func readFile(contents string) reading { return files{"f": contents}.read("f") }

// disk returns an object of three lines, and diskJSON the same on one.
func disk(name string) string {
	return "apiVersion: test.io/v1\nkind: Disk\nmetadata: {name: " + name + "}\n"
}

func diskJSON(name string) string {
	return `{"apiVersion": "test.io/v1", "kind": "Disk", "metadata": {"name": "` + name + `"}}`
}
