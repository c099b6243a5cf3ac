package soak_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

const thingCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: thing%[1]ds.many.test
spec:
  group: many.test
  scope: Cluster
  names: {kind: Thing%[1]d, plural: thing%[1]ds}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: %[2]s
`

// withThings returns the bundled target with more CRDs. The schema of Thing0 is broken, at line 17 of its file.
func withThings(count int) *soak.Target {
	t := bundled.Target()
	files := fstest.MapFS{}
	for _, name := range []string{"crd.yaml", "network.yaml"} {
		data, _ := fs.ReadFile(t.Files, name) // It is embedded.
		files[name] = &fstest.MapFile{Data: data}
	}
	for i := range count {
		size := "{type: integer, minimum: 1, default: 7}"
		if i == 0 {
			size = "type: integer"
		}
		files[fmt.Sprintf("things/%d.yaml", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, thingCRD, i, size)}
	}
	t.Files, t.CRDs = files, append(t.CRDs, "things")
	return t
}

func newThing(kind string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "many.test/v1", "kind": kind, "metadata": map[string]any{"name": "main"}}}
}

// usesOfThings are what the controller of manyCRDs does at its start. An error keeps the run from passing.
var usesOfThings = map[string]func(context.Context, client.Client) error{
	"nothing": func(context.Context, client.Client) error { return nil },
	"write": func(ctx context.Context, kube client.Client) error {
		tooSmall, plain := newThing("Thing5"), newThing("Thing5")
		tooSmall.Object["size"] = int64(0)
		if err := kube.Create(ctx, tooSmall); err == nil {
			return errors.New("the schema was not enforced")
		}
		if err := kube.Create(ctx, plain); err != nil || plain.Object["size"] != int64(7) {
			return errors.Join(err, errors.New("the default was not applied"))
		}
		return nil
	},
	"read-crd": func(ctx context.Context, kube client.Client) error {
		crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
		if err := kube.Get(ctx, client.ObjectKey{Name: "thing5s.many.test"}, crd); err != nil || !strings.Contains(fmt.Sprint(crd.Object), "minimum:1") {
			return errors.Join(err, errors.New("the CRD lacks its schema"))
		}
		return nil
	},
	"list-broken": func(ctx context.Context, kube client.Client) error {
		return kube.List(ctx, &unstructured.UnstructuredList{Object: newThing("Thing0List").Object})
	},
	"write-broken": func(ctx context.Context, kube client.Client) error { return kube.Create(ctx, newThing("Thing0")) },
}

var manyCRDs = func() *soak.Target {
	t := withThings(30)
	t.Name, t.Settings.Options, t.Honours = "many-crds", map[string]string{"does": "nothing"}, append(t.Honours, "options")
	setup := t.Setup
	t.Setup = func(mgr manager.Manager, env soak.Env) error {
		return errors.Join(setup(mgr, env), mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			return usesOfThings[env.Settings.Options["does"]](ctx, mgr.GetClient())
		})))
	}
	return t
}()

var _ = Describe("a target with many CRDs", func() {
	DescribeTable("is served as if each had been read at the start",
		func(use string) {
			r := run(manyCRDs, "iterations: 3\ncontroller: {options: {does: "+use+"}}")
			Expect(r.Problems).To(BeEmpty())
			Expect(r.Verdict).To(Equal(result.Passed))
		},
		EntryDescription("%s"), Entry(nil, "nothing"), Entry(nil, "write"), Entry(nil, "read-crd"), Entry(nil, "list-broken"),
	)

	It("is undecided, with the file and line, once it needs a schema that is broken", func() {
		r := run(manyCRDs, "iterations: 1\nseed: 42\ncontroller: {options: {does: write-broken}}")
		Expect(r.Problems).To(problem(result.Unsupported, "things/0.yaml:17: not valid YAML", ""))
		Expect(r.Verdict).To(Equal(result.Undecided))
	})

	It("is refused at the start if one of its manifests needs that schema", func() {
		t := withThings(30)
		t.Files.(fstest.MapFS)["thing.yaml"] = &fstest.MapFile{Data: []byte("{apiVersion: many.test/v1, kind: Thing0, metadata: {name: main}}")}
		t.Fixtures = []string{"thing.yaml"}
		Expect(t.Validate(nil)).To(MatchError(ContainSubstring("things/0.yaml:17: not valid YAML")))
	})

	It("has every schema checked at the start if they are few", func() {
		Expect(withThings(19).Validate(nil)).To(MatchError(ContainSubstring("things/0.yaml:17: not valid YAML")))
		Expect(withThings(20).Validate(nil)).To(Succeed())
	})
})
