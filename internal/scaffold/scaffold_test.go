package scaffold_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/scaffold"
)

func TestScaffold(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "scaffold")
}

type files = map[string]string

const crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: buckets.store.test}\n"

// operator is laid out as kubebuilder does it.
var operator = files{
	"go.mod":                     "module example.test/buckets/v2\n",
	"PROJECT":                    "",
	"config/crd/bases/crd.yaml":  crd,
	"config/samples/bucket.yaml": "apiVersion: store.test/v1\nkind: Bucket\nmetadata: {name: a}\nspec: {}\n",
	"api/v1/types.go":            types("BucketID string `json:\"bucketID,omitempty\"`"),
	"internal/controller/c.go":   "package controller\nvar c = Condition{Type: \"Ready\"}\n",
	"cmd/main.go":                mainWith("", "Client: mgr.GetClient()"),
}

func types(status string) string {
	return "package v1\ntype Bucket struct{}\ntype BucketStatus struct {\n" + status + "\n}\n"
}

// mainWith returns a main that has some statements, and then sets up a reconciler with some fields.
func mainWith(statements, fields string) string {
	return `package main
import (
	"flag"
	"os"
	"time"
	ctrl "sigs.k8s.io/controller-runtime"
	storev1 "example.test/buckets/v2/api/v1"
	"example.test/buckets/v2/internal/controller"
	"example.test/go-sdk/v3"
)
func init() { storev1.AddToScheme(scheme) }
func helper() {}
func main() {
	mgr, err := ctrl.NewManager(nil, ctrl.Options{})
	` + statements + `
	if err := (&controller.BucketReconciler{` + fields + `}).SetupWithManager(mgr); err != nil {
		os.Exit(1)
	}
}`
}

// project writes some sets of files, of which the later ones win, and returns their folder. An empty text leaves a file out.
func project(sets ...files) string {
	GinkgoHelper()
	dir, all := GinkgoT().TempDir(), files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	for name, text := range all {
		if text != "" || name == "PROJECT" {
			Expect(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755)).To(Succeed())
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
		}
	}
	return dir
}

func read(dir, name string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(dir, "test/soak", name))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// testOf returns the test that is written for a project, with its spaces collapsed.
func testOf(dir string) string {
	GinkgoHelper()
	Expect(scaffold.Write(dir, "")).Error().NotTo(HaveOccurred())
	Expect(rest.Load(filepath.Join(dir, "test/soak/cloud.yaml"))).Error().NotTo(HaveOccurred())
	return strings.Join(strings.Fields(read(dir, "soak_test.go")), " ")
}

var _ = Describe("The test of an operator", func() {
	It("has its scheme, CRDs, samples and set-up, and no mark where all was found", func() {
		Expect(testOf(project(operator))).To(And(
			ContainSubstring(`Name: "buckets"`), ContainSubstring("utilruntime.Must(storev1.AddToScheme(scheme))"),
			ContainSubstring(`CRDs: []string{"../../config/crd/bases"}, Objects: []string{"../../config/samples"}`),
			ContainSubstring(`Name: "Bucket", Field: "status.bucketID", }}`),
			ContainSubstring("(&controller.BucketReconciler{Client: mgr.GetClient()}).SetupWithManager(mgr)"),
			Not(ContainSubstring(scaffold.Mark)),
		))
	})

	DescribeTable("takes from main", func(statements, fields, want string) {
		Expect(testOf(project(operator, files{"cmd/main.go": mainWith(statements, fields)}))).To(ContainSubstring(want))
	},
		Entry("the default of a flag", `var url string; flag.StringVar(&url, "u", "https://a.test", "")`, "URL: url", `var url string = "https://a.test"`),
		Entry("that of a flag which is a pointer", `n := flag.Int64("n", 3, "")`, "N: *n", "n := new(int64(3))"),
		Entry("a client, after what that needs", `const wait = time.Second; c, err := sdk.New(wait)`, "C: c",
			"const wait = time.Second c, err := sdk.New(wait) if err != nil { return err }"),
		Entry("the import of that client", `c := sdk.New()`, "C: c", `sdk "example.test/go-sdk/v3"`),
		Entry("a context that no signal ends", "ctx := ctrl.SetupSignalHandler()", "Ctx: ctx", "ctx := context.Background()"),
		Entry("no field that needs a function of main", "f := helper", "F: f, N: 1", "Set the field F below. Its value needs helper, which only main has. if err := (&controller.BucketReconciler{N: 1})"),
		Entry("a read of the environment, which it marks", "", `Key: os.Getenv("KEY")`, "This reads the environment"),
	)

	DescribeTable("works out, or marks,", func(changed files, want string) {
		Expect(testOf(project(operator, changed))).To(ContainSubstring(want))
	},
		Entry("another condition than Ready", files{"internal/controller/c.go": "package controller\nconst ok = \"Available\"\nvar c = Condition{Type: ok, Reason: \"Ready\"}"},
			`return hasCondition(o, "Available")`),
		Entry("a phase", files{"internal/controller/c.go": "package controller\nconst p = \"Running\"", "api/v1/types.go": types("Phase string `json:\"phase\"`")},
			`return phase == "Running"`),
		Entry("a status with no ID", files{"api/v1/types.go": types("")}, "No field of the status looks like an ID"),
		Entry("a sample with no spec", files{"config/samples/bucket.yaml": "apiVersion: store.test/v1\nkind: Bucket\nmetadata: {name: a}\nspec:\n"}, "has no spec"),
		Entry("CRDs that have not been generated", files{"config/crd/bases/crd.yaml": ""}, "There are no CRDs in config/crd/bases"),
		Entry("a missing main", files{"cmd/main.go": ""}, "No call of SetupWithManager was found"),
	)

	It("comes with a description, guessed from the client or as given", func() {
		const client = "package c\ntype B struct { S string `json:\"status\"` }\n" +
			`var a, b, c, d, e = "https://docs.store.test", "https://api.store.test/v2/", "/buckets/%s", "ACTIVE", http.MethodPut`
		dir := project(operator, files{"internal/c/c.go": client})
		testOf(dir)
		Expect(read(dir, "cloud.yaml")).To(MatchRegexp(`(?s)hosts: \[api.store.test\].*update: PUT /v2/buckets/{id}.*stateField: status\n +states: {ready: ACTIVE}`))
		dir = project(operator)
		Expect(scaffold.Write(dir, "given")).To(HaveField("Marks", BeEmpty()))
		Expect(read(dir, "cloud.yaml")).To(Equal("given"))
	})

	It("replaces nothing, and is found from any folder of the module", func() {
		dir := project(operator, files{"test/soak/cloud.yaml": "mine"})
		Expect(scaffold.FindTest(dir)).To(BeEmpty())
		Expect(scaffold.Write(dir, "")).To(And(HaveField("Kept", ConsistOf("test/soak/cloud.yaml")), HaveField("Written", HaveLen(2)), HaveField("LacksSoaksim", true)))
		Expect(read(dir, "cloud.yaml")).To(Equal("mine"))
		Expect(scaffold.FindTest(filepath.Join(dir, "api/v1"))).To(Equal(filepath.Join(dir, "test/soak")))
	})

	DescribeTable("is refused, with nothing written,", func(given files, message string) {
		dir := project(given)
		Expect(scaffold.Write(dir, "")).Error().To(MatchError(ContainSubstring(message)))
		Expect(filepath.Join(dir, "test")).NotTo(BeADirectory())
	},
		Entry("outside a module", files{}, "it has no go.mod"),
		Entry("in a module with no controller", files{"go.mod": "module a"}, "it is neither a kubebuilder project"),
		Entry("if the Go is broken", files{"go.mod": "module a", "a.go": "package a\nfunc {"}, "a.go:2:"),
	)
})

var _ = Describe("The test of a provider", func() {
	setup := func(function, options string) string {
		return "package controller\nimport \"" + options + "\"\nfunc " + function + "(mgr Manager, o controller.Options) error { return nil }"
	}
	provider := files{
		"go.mod":                            "module example.test/provider-store\nrequire github.com/crossplane/crossplane-runtime/v2 v2.5.0\n",
		"package/crds/crd.yaml":             crd,
		"apis/apis.go":                      "package apis\nfunc AddToScheme() {}",
		"internal/controller/controller.go": setup("Setup", "github.com/crossplane/crossplane-runtime/v2/pkg/controller"),
		"examples/a-file.yaml":              "apiVersion: store.test/v1\nkind: File\nmetadata: {name: a}\nspec: {forProvider: {bucketRef: {name: a}}}\n",
		"examples/bucket.yaml":              "apiVersion: store.test/v1\nkind: Bucket\nmetadata: {name: a}\nspec: {forProvider: {}}\n",
		"examples/config/config.yaml":       "apiVersion: store.test/v1\nkind: ProviderConfig\nmetadata: {name: default}\n",
	}

	It("has its ProviderConfig, an example that needs no other, and its Setup with the default options", func() {
		Expect(testOf(project(provider))).To(And(
			ContainSubstring(`Fixtures: []string{"../../examples/config/config.yaml"}, Objects: []string{"../../examples/bucket.yaml"}, }`),
			ContainSubstring("Add to Fixtures the Secret"), ContainSubstring("apis.AddToScheme(scheme)"),
			MatchRegexp(`o := xpcontroller.DefaultOptions\(\) .* controller.Setup\(mgr, o\)`),
		))
	})

	It("has a gate if the set-up waits for CRDs", func() {
		gated := files{"internal/controller/controller.go": setup("SetupGated", "github.com/crossplane/crossplane-runtime/v2/pkg/controller")}
		Expect(testOf(project(provider, gated))).To(MatchRegexp(`apiextensionsv1.AddToScheme.*o.Gate = .*customresourcesgate.Setup.*controller.SetupGated`))
	})

	It("ties goroutines to their objects, and marks the options, if it is on upjet", func() {
		onUpjet := files{"internal/controller/controller.go": setup("Setup", "github.com/crossplane/upjet/v2/pkg/controller")}
		Expect(testOf(project(provider, onUpjet))).To(MatchRegexp(`TieGoroutines: true.*Fill in Provider.*tjcontroller.Options{Options: o}`))
	})
})
