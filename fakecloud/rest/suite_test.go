package rest_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/scenarios"
)

func TestREST(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "rest")
}

// A server is an API on a live cloud.
type server struct {
	*live.Cloud
	url string
}

// serve starts a live cloud behind an API, on a loopback port. changes edit the scenario
// first.
func serve(api rest.API, changes ...func(*scenarios.Spec)) server {
	GinkgoHelper()
	spec := scenarios.New("rest")
	spec.Cloud.Latency = scenarios.Fixed(time.Microsecond)
	for _, change := range changes {
		change(&spec)
	}
	cloud, err := live.Start(spec, api.Kinds()...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cloud.Stop)
	listener := httptest.NewServer(cloud.Handler(api))
	DeferCleanup(listener.Close)
	return server{Cloud: cloud, url: listener.URL}
}

// An answer is the status and the body of a response.
type answer struct {
	Status int
	Body   string
}

// do sends a request such as "GET /things". headers are names and values in turn.
func (s server) do(line, body string, headers ...string) answer {
	GinkgoHelper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return answer{response.StatusCode, string(data)}
}

// create posts a resource and returns its ID.
func (s server) create(path, body string, headers ...string) string {
	GinkgoHelper()
	got := s.do("POST "+path, body, headers...)
	Expect(got.Status).To(Equal(http.StatusCreated), got.Body)
	var made struct{ ID string }
	Expect(json.Unmarshal([]byte(got.Body), &made)).To(Succeed())
	return made.ID
}

// names lists resources and returns their names.
func (s server) names(path string) []string {
	GinkgoHelper()
	var all []struct{ Name string }
	Expect(json.Unmarshal([]byte(s.do("GET "+path, "").Body), &all)).To(Succeed())
	var names []string
	for _, r := range all {
		names = append(names, r.Name)
	}
	return names
}

// disks returns an API of one collection, after changes.
func disks(changes ...func(*rest.API, *rest.Collection)) rest.API {
	api := rest.API{Hosts: []string{"api.cloud.test"}, Collections: []rest.Collection{{
		Kind: "disk", Create: "POST /disks", List: "GET /disks",
		Get: "GET /disks/{id}", Update: "PATCH /disks/{id}", Delete: "DELETE /disks/{id}",
	}}}
	for _, change := range changes {
		change(&api, &api.Collections[0])
	}
	return api
}
