package sdktest_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/environment"
)

func TestSDKs(t *testing.T) {
	// The specs give each SDK a transport. These two are for any request that gets past it.
	http.DefaultTransport = &mockNetwork{}
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("these tests look up no host")
	}}
	RegisterFailHandler(Fail)
	RunSpecs(t, "SDKs")
}

// enterWorker gives this process, for one spec, the environment of a worker whose parent has these entries.
// There is no PATH, so no SDK can start a command-line tool.
func enterWorker(parent ...string) {
	DeferCleanup(setEnvironment, os.Environ())
	setEnvironment(environment.Hide(parent))
}

func setEnvironment(entries []string) {
	os.Clearenv()
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		Expect(os.Setenv(name, value)).To(Succeed())
	}
}

// A mockNetwork notes each request, and answers it from memory.
type mockNetwork struct {
	// replies holds the JSON for each ending of a path. Any other request gets a 404.
	replies map[string]string

	mu            sync.Mutex
	hosts, bodies []string
}

func (n *mockNetwork) client() *http.Client { return &http.Client{Transport: n} }

func (n *mockNetwork) RoundTrip(r *http.Request) (*http.Response, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosts = append(n.hosts, r.URL.Host)
	if r.Body != nil {
		defer r.Body.Close()
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return nil, err
		}
		n.bodies = append(n.bodies, string(body))
	}
	response := &http.Response{StatusCode: http.StatusNotFound, Header: http.Header{"Content-Type": {"application/json"}}, Body: http.NoBody, Request: r}
	for ending, reply := range n.replies {
		if strings.HasSuffix(r.URL.Path, ending) {
			response.StatusCode, response.Body = http.StatusOK, io.NopCloser(strings.NewReader(reply))
		}
	}
	return response, nil
}

const tokenReply = `{"access_token": "from-the-mock", "token_type": "Bearer", "expires_in": 3600}`
