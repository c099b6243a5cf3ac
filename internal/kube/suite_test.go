package kube_test

import (
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/kube"
)

const testGroup = "test.soaksim.dev"

func TestKube(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "kube")
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func testCRDs() []*apiextensionsv1.CustomResourceDefinition {
	var crds []*apiextensionsv1.CustomResourceDefinition
	for doc := range strings.SplitSeq(string(must(os.ReadFile("testdata/crds.yaml"))), "\n---\n") {
		crd := &apiextensionsv1.CustomResourceDefinition{}
		crds = append(crds, must(crd, yaml.UnmarshalStrict([]byte(doc), crd)))
	}
	return crds
}

var testTypes = sync.OnceValue(func() *kube.Types { return must(compile(testCRDs())) })

func compile(crds []*apiextensionsv1.CustomResourceDefinition) (*kube.Types, error) {
	var definitions []kube.Definition
	for _, crd := range crds {
		definitions = append(definitions, kube.Definition{CustomResourceDefinition: crd})
	}
	return kube.Compile(definitions...)
}

// parseObject reads YAML, which lets a test give an object on one line.
func parseObject(text string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	return must(o, json.Unmarshal(must(yaml.YAMLToJSON([]byte(text))), &o.Object))
}

// A model is a Server that answers HTTP at once and delays no event.
type model struct {
	*kube.Server
	mu      sync.Mutex
	changes []kube.Change
	draws   []string
	// snapshots holds a copy of each object as it was when it was stored.
	snapshots map[*unstructured.Unstructured]*unstructured.Unstructured
}

func (m *model) record(c kube.Change) {
	m.changes = append(m.changes, c)
	if c.New != nil {
		m.snapshots[c.New] = c.New.DeepCopy()
	}
}

func (m *model) expectNothingMutated() {
	GinkgoHelper()
	for stored, snapshot := range m.snapshots {
		Expect(stored).To(Equal(snapshot))
	}
}

func newModel(now func() time.Time) *model {
	m := &model{snapshots: map[*unstructured.Unstructured]*unstructured.Unstructured{}}
	m.Server = kube.New(testTypes(), kube.Config{
		Now:      now,
		OnChange: m.record,
		Random: func(what string) uint64 {
			m.draws = append(m.draws, what)
			h := fnv.New64a()
			must(h.Write([]byte(what)))
			return rand.NewPCG(h.Sum64(), uint64(len(m.draws))).Uint64()
		},
	})
	return m
}

func (m *model) RoundTrip(req *http.Request) (*http.Response, error) {
	r := testTypes().Parse(req)
	if r.Verb == kube.Discovery {
		return testTypes().Discover(r).HTTP(req), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	resp := m.Do(r)
	if resp.Watch != nil {
		resp.Watch.OnEvent(resp.Watch.Release)
	}
	return resp.HTTP(req), nil
}
