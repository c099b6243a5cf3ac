package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/soaksim/soaksim/examples/crossplane/plain"
)

// A trivialServer is the smallest API server that a manager can run against. It stores the
// Networks that it is sent without checking them, and serves a single watch.
type trivialServer struct {
	mu      sync.Mutex
	stored  map[string][]byte
	version int
	events  chan []byte
}

// playWorkload acts as the user: it creates the objects, lets the workload's minutes pass,
// deletes the objects and waits for the controller to finish.
func (s *trivialServer) playWorkload() {
	time.Sleep(time.Second)
	for i := range objects {
		n := newNetwork(i)
		n.SetGroupVersionKind(networkKind)
		s.store("ADDED", n)
	}
	time.Sleep(minutes*time.Minute + 5*time.Second)
	for i := range objects {
		n := decodeNetwork(s.get(newNetwork(i).Name))
		n.DeletionTimestamp = new(metav1.Now())
		n.Generation++
		s.store("MODIFIED", n)
	}
	time.Sleep(5 * time.Second)
}

func decodeNetwork(body []byte) *plain.Network {
	n := &plain.Network{}
	exitOnError(json.Unmarshal(body, n))
	return n
}

func (s *trivialServer) get(name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored[name]
}

// store saves n under a new resource version, sends a watch event of the given type, and
// returns the saved JSON.
func (s *trivialServer) store(event string, n *plain.Network) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	n.ResourceVersion = strconv.Itoa(s.version)
	body, err := json.Marshal(n)
	exitOnError(err)
	s.stored[n.Name] = body
	s.events <- fmt.Appendf(nil, `{"type":%q,"object":%s}`, event, body)
	return body
}

// RoundTrip takes every GET for the watch, and every other request for an update of a whole
// object. An update that changes nothing causes no event.
func (s *trivialServer) RoundTrip(r *http.Request) (*http.Response, error) {
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}}
	if r.Method == http.MethodGet {
		response.Body = s.watch(r.Context())
		return response, nil
	}
	body, err := io.ReadAll(r.Body)
	// The path is /apis/GROUP/VERSION/networks/NAME, perhaps followed by /status.
	name := strings.Split(r.URL.Path, "/")[5]
	if !bytes.Equal(bytes.TrimSpace(body), s.get(name)) {
		n := decodeNetwork(body)
		event := "MODIFIED"
		if n.DeletionTimestamp != nil && len(n.Finalizers) == 0 {
			event = "DELETED"
		}
		body = s.store(event, n)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, err
}

// watch streams the server's events until ctx ends. It starts with the bookmark that tells the
// cache that there are no initial objects.
func (s *trivialServer) watch(ctx context.Context) io.ReadCloser {
	stream, w := io.Pipe()
	go func() {
		defer w.Close()
		event := []byte(`{"type":"BOOKMARK","object":{"apiVersion":"soaksim.io/v1","kind":"Network",` +
			`"metadata":{"resourceVersion":"0","annotations":{"k8s.io/initial-events-end":"true"}}}}`)
		for {
			_, _ = w.Write(event) // It fails only once the watch is over.
			select {
			case event = <-s.events:
			case <-ctx.Done():
				return
			}
		}
	}()
	return stream
}
