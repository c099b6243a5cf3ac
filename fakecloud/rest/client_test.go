package rest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	fileStart = "apiVersion: soaksim/rest/v1\nhosts: [api.cloud.test]\n"
	origin    = "https://api.cloud.test"
	// diskFile describes one collection. What is appended to it belongs to that if indented, and else to the API.
	diskFile = `collections:
- kind: disk
  create: POST /disks
  get: GET /disks/{id}
  list: GET /disks
  update: PATCH /disks/{id}
  delete: DELETE /disks/{id}
`
)

// A client calls a described cloud, with no network in between.
type client struct {
	Gomega
	*live.Cloud
	handler http.Handler
}

func start(g Gomega, api rest.API, changes ...func(*scenarios.Cloud)) client {
	spec := scenarios.New("rest")
	spec.Cloud.Latency = scenarios.Fixed(time.Microsecond)
	for _, change := range changes {
		change(&spec.Cloud)
	}
	g.Expect(api.Validate()).To(Succeed())
	cloud, err := live.Start(spec, api.Kinds()...)
	g.Expect(err).NotTo(HaveOccurred())
	return client{Gomega: g, Cloud: cloud, handler: cloud.Handler(api)}
}

func parse(text string) (rest.API, error) { return rest.Parse("cloud.yaml", []byte(fileStart+text)) }

// described starts the cloud that a file describes, for a spec.
func described(text string, changes ...func(*scenarios.Cloud)) client {
	GinkgoHelper()
	c := start(Default, rest.Must(parse(text)), changes...)
	DeferCleanup(c.Stop)
	return c
}

// inVirtualTime runs a test on the cloud that a file describes.
func inVirtualTime(t *testing.T, text string, change func(*scenarios.Cloud), test func(client)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := start(NewWithT(t), rest.Must(parse(text)), change)
		defer c.Stop()
		test(c)
	})
}

// A reply is a response that has been read.
type reply struct {
	Status int
	Header http.Header
	Body   string
}

// send makes a request such as `POST /disks {"size":1}`. headers are names and values in turn.
func (c client) send(request string, headers ...string) reply {
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	r := httptest.NewRequest(method, origin+strings.TrimPrefix(path, origin), strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, r)
	return reply{Status: w.Code, Header: w.Header(), Body: w.Body.String()}
}

// ok formats a request and sends it, and expects that to succeed.
func (c client) ok(format string, args ...any) reply {
	request := fmt.Sprintf(format, args...)
	got := c.send(request)
	c.ExpectWithOffset(1, got.Status).To(BeNumerically("<", 300), "%s: %s", request, got.Body)
	return got
}

// at returns the JSON at a path of the body.
func (r reply) at(path string) string { return jsonvalue.Encode(r.value(path)) }

// text is like at, but gives a string without its quotes.
func (r reply) text(path string) string { return jsonvalue.Text(r.value(path)) }

func (r reply) id() string { return r.text("id") }

func (r reply) value(path string) any {
	body, _ := jsonvalue.Decode(r.Body)
	if o, isObject := body.(jsonvalue.Object); isObject && path != "" {
		return jsonvalue.Get(o, path)
	}
	return body
}

// names returns those of the items under an envelope, which may be empty, with a space between them.
func (r reply) names(envelope string) string {
	var names []string
	for _, item := range jsonvalue.Items(r.value(envelope)) {
		names = append(names, jsonvalue.Text(item.(jsonvalue.Object)["name"]))
	}
	return strings.Join(names, " ")
}

// fail matches a reply of this status whose body has this text.
func fail(status int, text string) OmegaMatcher {
	return And(HaveField("Status", status), HaveField("Body", ContainSubstring(text)))
}

// beRefused matches the reply to a request that is not modelled.
func beRefused(text string) OmegaMatcher { return fail(http.StatusNotImplemented, text) }

func notBeFound() OmegaMatcher { return fail(http.StatusNotFound, "NotFound") }
