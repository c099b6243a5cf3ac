package sdks_test

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/live"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

// slow is how long each create and each delete takes.
const slow = 2 * time.Minute

// A fake is a described cloud, and the only transport that its client has. So no request can leave the process.
type fake struct {
	Gomega
	*live.Cloud
	api http.RoundTripper

	mu       sync.Mutex
	requests []string
}

// onCloud runs a test in virtual time, on a cloud whose pages hold two items. changes edit its scenario first.
func onCloud(t *testing.T, description string, test func(*fake), changes ...func(*scenarios.Spec)) {
	t.Helper()
	api, err := rest.Load(description)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	onAPI(t, api, test, changes...)
}

// onAPI is onCloud for any API.
func onAPI(t *testing.T, api fakecloud.API, test func(*fake), changes ...func(*scenarios.Spec)) {
	t.Helper()
	spec := scenarios.New(t.Name())
	spec.Cloud.CreateTime, spec.Cloud.DeleteTime, spec.Cloud.PageSize = scenarios.Fixed(slow), scenarios.Fixed(slow), 2
	for _, change := range changes {
		change(&spec)
	}
	synctest.Test(t, func(t *testing.T) {
		cloud, err := live.Start(spec, api.Kinds()...)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		defer cloud.Stop()
		cloud.SetLog(func(message string, _ bool) { t.Error(message) })
		test(&fake{Gomega: NewWithT(t), Cloud: cloud, api: cloud.Transport(api)})
	})
}

// losingOneReply loses the reply to the first create, in this form.
func losingOneReply(form scenarios.Form) func(*scenarios.Spec) {
	return func(s *scenarios.Spec) {
		s.Faults = []scenarios.Fault{{Kind: scenarios.LoseReply, Op: history.CloudCreate, As: form, Times: 1}}
	}
}

func failingCreates(s *scenarios.Spec) { s.Cloud.CreateFailure = 1 }

func (f *fake) RoundTrip(r *http.Request) (*http.Response, error) {
	f.mu.Lock()
	f.requests = append(f.requests, r.Method+" "+r.URL.Path)
	f.mu.Unlock()
	return f.api.RoundTrip(r)
}

func (f *fake) client() *http.Client { return &http.Client{Transport: f} }

// sent counts the requests of a method whose path ends in this way.
func (f *fake) sent(method, pathSuffix string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	count := 0
	for _, request := range f.requests {
		if strings.HasPrefix(request, method+" ") && strings.HasSuffix(request, pathSuffix) {
			count++
		}
	}
	return count
}

// must returns a value, and fails the test by a panic if it comes with an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each line that differs from what `soaksim describe` has printed says so.
func TestDescriptionsAreMostlyWrittenForUs(t *testing.T) {
	for _, name := range []string{"hetzner.yaml", "linode.yaml"} {
		NewWithT(t).Expect(strings.Count(string(must(os.ReadFile(name))), "# changed:")).To(BeNumerically("<=", 15), name)
	}
}
