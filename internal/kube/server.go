package kube

import (
	"bytes"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Config connects a Server to its world. Now and Random are required.
type Config struct {
	Now func() time.Time
	// Random draws UIDs and generateName suffixes. what names the decision, as
	// in "uid Network/default/main".
	Random func(what string) uint64
	// OnChange is called after each stored change, garbage collection included.
	// It may read from the Server but must not write to it.
	OnChange func(Change)
	// Unowned leaves managedFields out, which halves the size of a typical object.
	// Such a Server must not be given a request that Applies.
	Unowned bool
}

// A Change is one stored write. Old is nil for a new object and New for one
// that is gone. Both are shared, and must not be mutated.
type Change struct{ Old, New *unstructured.Unstructured }

// A Server is the state of one API server. Its methods must be called from one
// goroutine at a time.
type Server struct {
	types     *Types
	config    Config
	tables    map[*resource]*table
	revision  uint64
	compacted uint64
	garbage   collector
}

// New returns a Server that holds the four system namespaces, and the CRDs as
// Established objects.
func New(t *Types, c Config) *Server {
	return &Server{types: t, config: c, tables: map[*resource]*table{}, revision: t.initialRevision, compacted: t.initialRevision}
}

// Do serves a request.
func (s *Server) Do(r *Request) *Response {
	if r.Unsupported != "" {
		resp := Failure(notModelled(r.Unsupported))
		resp.Unsupported = r.Unsupported
		return resp
	}
	resp, err := s.serve(r)
	if err != nil {
		return Failure(err)
	}
	return resp
}

func (s *Server) serve(r *Request) (*Response, *apierrors.StatusError) {
	if r.malformed != nil {
		return nil, r.malformed
	}
	switch r.Verb {
	case Discovery:
		return s.types.Discover(r), nil
	case Get:
		e, err := s.existing(r)
		if err != nil {
			return nil, err
		}
		return r.respond(http.StatusOK, e), nil
	case List:
		return s.list(r)
	case WatchVerb:
		return s.watch(r)
	case Delete:
		return s.delete(r)
	case DeleteCollection:
		return s.deleteCollection(r)
	default:
		w, err := s.write(r)
		if err != nil {
			return nil, err
		}
		return r.respond(w.code, w.entry), nil
	}
}

// written is the outcome of a create, update or patch.
type written struct {
	code  int
	entry *entry
}

func (s *Server) write(r *Request) (written, *apierrors.StatusError) {
	if err := r.checkWriteOptions(); err != nil {
		return written{}, err
	}
	switch r.Verb {
	case Create:
		return s.post(r)
	case Update:
		return s.put(r)
	default:
		return s.patch(r)
	}
}

func (s *Server) existing(r *Request) (*entry, *apierrors.StatusError) {
	if e := s.find(r.res, r.target()); e != nil {
		return e, nil
	}
	return nil, r.notFound()
}

func (r *Request) notFound() *apierrors.StatusError {
	return apierrors.NewNotFound(r.res.groupResource(), r.Name)
}

func (r *Request) respond(code int, e *entry) *Response {
	return &Response{Code: code, body: e.json(r.res, r.format)}
}

// Applies reports whether r is a server-side apply.
func (r *Request) Applies() bool { return r.Verb == Patch && r.media == mediaApply }

// repeats reports whether r is the same update as earlier.
func (r *Request) repeats(earlier *Request) bool {
	return earlier != nil && r.Verb == Update && r.res == earlier.res && r.Subresource == earlier.Subresource &&
		r.media == earlier.media && r.strict() == earlier.strict() && bytes.Equal(r.body, earlier.body)
}

// Sets returns the sorted keys of the annotations that a write would add or
// change, against what is stored. It has no effect, and does not say whether
// the write would be accepted.
func (s *Server) Sets(r *Request) []string {
	if r.Unsupported != "" || r.malformed != nil || r.dryRun() || r.Subresource != "" && r.res.isCustom() {
		return nil
	}
	var before map[string]string
	old := s.find(r.res, r.target())
	if old != nil {
		if r.repeats(old.idle) {
			return nil
		}
		before = old.object.GetAnnotations()
	}
	var proposed *object
	switch {
	case r.Verb == Create || r.Verb == Update || r.Applies():
		proposed, _ = r.object()
	case r.Verb == Patch && old != nil:
		proposed, _ = r.patched(old)
	}
	if proposed == nil {
		return nil
	}
	var keys []string
	for key, value := range proposed.GetAnnotations() {
		if was, ok := before[key]; !ok || was != value {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
