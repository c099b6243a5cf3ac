package kube_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/soaksim/soaksim/internal/testutil/envtestbin"
)

const (
	asJSON      = "application/json"
	asMerge     = "application/merge-patch+json"
	asJSONPatch = "application/json-patch+json"
	asStrategic = "application/strategic-merge-patch+json"
	asApply     = "application/apply-patch+yaml"

	// anyCode is for steps whose outcome matters only in that both servers share it.
	anyCode = 0
)

// A collection is a URL, in which NS stands for the namespace of the running case.
type collection struct{ url, apiVersion, kind, minimal string }

var (
	widgets    = collection{"/apis/test.soaksim.dev/v1/namespaces/NS/widgets", "test.soaksim.dev/v1", "Widget", "spec: {size: 1}"}
	ranges     = collection{"/apis/test.soaksim.dev/v1/namespaces/NS/ranges", "test.soaksim.dev/v1", "Range", "spec: {low: 1, high: 2}"}
	gadgets    = collection{"/apis/test.soaksim.dev/v1/gadgets", "test.soaksim.dev/v1", "Gadget", ""}
	oldGadgets = collection{"/apis/test.soaksim.dev/v1beta1/gadgets", "test.soaksim.dev/v1beta1", "Gadget", ""}
	namespaces = collection{"/api/v1/namespaces", "v1", "Namespace", ""}
	secrets    = collection{"/api/v1/namespaces/NS/secrets", "v1", "Secret", ""}
	configMaps = collection{"/api/v1/namespaces/NS/configmaps", "v1", "ConfigMap", ""}
	coreEvents = collection{"/api/v1/namespaces/NS/events", "v1", "Event", ""}
	leases     = collection{"/apis/coordination.k8s.io/v1/namespaces/NS/leases", "coordination.k8s.io/v1", "Lease", ""}
	newEvents  = collection{"/apis/events.k8s.io/v1/namespaces/NS/events", "events.k8s.io/v1", "Event",
		`eventTime: "2020-01-01T00:00:00.000000Z", type: Normal, reason: Seen, action: Observe, reportingController: example.com/c, reportingInstance: one`}
)

// at returns the URL of an object, a subresource or a query.
func (c collection) at(suffix string) string {
	if suffix == "" || suffix[0] == '?' {
		return c.url + suffix
	}
	return c.url + "/" + suffix
}

func (c collection) document(fields string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, %s}", c.apiVersion, c.kind, fields)
}

// An endpoint is one of the two servers under comparison.
type endpoint struct {
	host   string
	client *http.Client
}

var controlPlane *envtest.Environment

// endpoints returns the real server and then the model.
var endpoints = sync.OnceValue(func() [2]endpoint {
	env := &envtest.Environment{BinaryAssetsDirectory: must(envtestbin.Find()), UseExistingCluster: new(false), CRDs: testCRDs()}
	env.ControlPlane.GetAPIServer().Address = "127.0.0.1"
	// The watch cache refuses sendInitialEvents on the etcd 3.4 that conda-forge
	// has, so one kind is served without it.
	env.ControlPlane.GetAPIServer().Configure().Set("watch-cache-sizes", "configmaps#0")
	// The model has no admission plugins. This one would give volumes and claims a finalizer that only a controller removes.
	env.ControlPlane.GetAPIServer().Configure().Append("disable-admission-plugins", "StorageObjectInUseProtection")
	env.ControlPlaneStartTimeout = time.Minute
	controlPlane = env
	config := must(env.Start())
	apiServer := endpoint{strings.TrimSuffix(config.Host, "/"), must(rest.HTTPClientFor(config))}
	apiServer.awaitWatchCaches()
	return [2]endpoint{apiServer, {"http://fakekube.invalid", &http.Client{Transport: newModel(time.Now)}}}
})

// awaitWatchCaches starts each kind's cache, until which the real server answers a watch with 429.
func (e endpoint) awaitWatchCaches() {
	all := []collection{widgets, ranges, gadgets, oldGadgets, namespaces, secrets, configMaps, coreEvents, leases, newEvents}
	for _, k := range storedCases {
		all = append(all, k.collection)
	}
	for _, in := range all {
		Eventually(func() int {
			resp := must(e.client.Get(e.host + strings.ReplaceAll(in.at("?watch=true&resourceVersion=0"), "NS", "default")))
			Expect(resp.Body.Close()).To(Succeed())
			return resp.StatusCode
		}, time.Minute).Should(Equal(http.StatusOK), in.url)
	}
}

var _ = AfterSuite(func() {
	if controlPlane != nil {
		Expect(controlPlane.Stop()).To(Succeed())
	}
})

// A side is one of the two servers in a running case, with the aliases of the values that it
// has generated.
type side struct {
	endpoint
	aliases
}

// A contract sends each request to both servers, and fails unless they answer alike.
type contract struct {
	ctx       context.Context
	namespace string
	sides     [2]*side
	accept    string
	// ignored lists the fields that the real server fills in and the model, by design, does not.
	ignored [][]string
	audits  []audit
	steps   []string
}

var casesRun int

// runOnBothServers runs a script in a namespace of its own. It then checks that watchers of
// every collection that the script wrote to saw the same events.
func runOnBothServers(script func(*contract)) {
	GinkgoHelper()
	servers := endpoints()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	casesRun++
	c := &contract{ctx: ctx, namespace: fmt.Sprintf("case-%d", casesRun), accept: asJSON}
	for i, e := range servers {
		c.sides[i] = &side{endpoint: e}
	}
	c.send(201, "POST", namespaces.url, asJSON, namespaces.document("metadata: {name: NS}"))
	script(c)
	c.accept = asJSON
	c.closeAudits()
	m := servers[1].client.Transport.(*model)
	m.expectNothingMutated()
	clear(m.snapshots)
}

func (c *contract) open(s *side, method, url, media string, body []byte) *http.Response {
	url = s.expand(strings.ReplaceAll(url, "NS", c.namespace))
	req := must(http.NewRequestWithContext(c.ctx, method, s.host+url, bytes.NewReader(body)))
	req.Header = http.Header{"Content-Type": {media}, "Accept": {c.accept}, "User-Agent": {"contract/v1"}}
	return must(s.client.Do(req))
}

func (c *contract) fetch(s *side, method, url, media string, body []byte) (int, []byte) {
	resp := c.open(s, method, url, media, body)
	defer func() { Expect(resp.Body.Close()).To(Succeed()) }()
	return resp.StatusCode, must(io.ReadAll(resp.Body))
}

// toJSON leaves text that is not YAML as it is, for the servers to refuse.
func (c *contract) toJSON(s *side, text string) []byte {
	text = s.expand(strings.ReplaceAll(text, "NS", c.namespace))
	if data, err := yaml.YAMLToJSON([]byte(text)); err == nil && text != "" {
		return data
	}
	return []byte(text)
}

// exchange sends a request to both servers, and fails unless their normalised replies are
// equal and have the status want. summary describes the body in a failure's message.
func (c *contract) exchange(want int, method, url, media, summary string, body func(*side) []byte) reply {
	GinkgoHelper()
	c.steps = append(c.steps, method+" "+url+" "+summary)
	var replies [2]reply
	var raw [2][]byte
	for i, s := range c.sides {
		replies[i].Code, raw[i] = c.fetch(s, method, url, media, body(s))
		if json.Unmarshal(raw[i], &replies[i].Object) == nil {
			c.normalise(s, replies[i].Object)
		}
	}
	transcript := fmt.Sprintf("%s\nreal:  %s\nmodel: %s", strings.Join(c.steps, "\n"), raw[0], raw[1])
	if diff := cmp.Diff(replies[0], replies[1]); diff != "" {
		Fail(fmt.Sprintf("the servers differ (-real +model):\n%s\n%s", diff, transcript))
	}
	if want != anyCode {
		Expect(replies[0].Code).To(Equal(want), transcript)
	}
	return replies[0]
}

// send takes its body as YAML.
func (c *contract) send(want int, method, url, media, body string) reply {
	GinkgoHelper()
	return c.exchange(want, method, url, media, body, func(s *side) []byte { return c.toJSON(s, body) })
}

func (c *contract) write(want int, method string, in collection, suffix, media, body string) reply {
	GinkgoHelper()
	c.audit(in)
	return c.send(want, method, in.at(suffix), media, body)
}

func (c *contract) get(want int, in collection, suffix string) reply {
	GinkgoHelper()
	return c.send(want, "GET", in.at(suffix), "", "")
}

func (c *contract) post(want int, in collection, fields string) reply {
	GinkgoHelper()
	return c.write(want, "POST", in, "", asJSON, in.document(fields))
}

// add creates a minimal object with the given metadata.
func (c *contract) add(in collection, metadata string) reply {
	GinkgoHelper()
	return c.post(201, in, "metadata: {"+metadata+"}, "+in.minimal)
}

func (c *contract) put(want int, in collection, suffix, fields string) reply {
	GinkgoHelper()
	return c.write(want, "PUT", in, suffix, asJSON, in.document(fields))
}

// update reads an object, merges change into it and puts it back, as a controller does.
func (c *contract) update(want int, in collection, suffix, change string) reply {
	GinkgoHelper()
	c.audit(in)
	name := strings.FieldsFunc(suffix, func(r rune) bool { return r == '/' || r == '?' })[0]
	return c.exchange(want, "PUT", in.at(suffix), asJSON, "changing "+change, func(s *side) []byte {
		code, current := c.fetch(s, "GET", in.at(name), "", nil)
		if code != http.StatusOK {
			current = c.toJSON(s, in.document("metadata: {name: "+name+"}"))
		}
		return must(jsonpatch.MergePatch(current, c.toJSON(s, "{"+change+"}")))
	})
}

func (c *contract) merge(want int, in collection, suffix, change string) reply {
	GinkgoHelper()
	return c.write(want, "PATCH", in, suffix, asMerge, "{"+change+"}")
}

func (c *contract) apply(want int, in collection, suffix, fields string) reply {
	GinkgoHelper()
	return c.write(want, "PATCH", in, suffix, asApply, in.document(fields))
}

func (c *contract) delete(want int, in collection, suffix, options string) reply {
	GinkgoHelper()
	if options != "" {
		options = "{apiVersion: v1, kind: DeleteOptions, " + options + "}"
	}
	return c.write(want, "DELETE", in, suffix, asJSON, options)
}

// A reply is a normalised response. Its aliases may be used in later requests.
type reply struct {
	Code   int
	Object map[string]any
}

func (r reply) field(path string) any {
	v, _, _ := unstructured.NestedFieldNoCopy(r.Object, strings.Split(path, ".")...)
	return v
}

func (r reply) text(path string) string { return fmt.Sprint(r.field(path)) }
func (r reply) version() string         { return r.text("metadata.resourceVersion") }
func (r reply) uid() string             { return r.text("metadata.uid") }

func (r reply) names() []string {
	var names []string
	for _, item := range objectsIn(r.Object["items"]) {
		names = append(names, reply{Object: item}.text("metadata.name"))
	}
	return names
}

// has asserts a field, given as YAML, and returns r for more of the same.
func (r reply) has(path, value string) reply {
	GinkgoHelper()
	Expect(must(json.Marshal(r.field(path)))).To(MatchJSON(must(yaml.YAMLToJSON([]byte(value)))), path)
	return r
}
