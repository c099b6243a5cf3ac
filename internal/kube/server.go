package kube

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Config gives a Server its clock, its source of randomness and its observer. Now and Random
// are required.
type Config struct {
	Now func() time.Time
	// Random draws the numbers behind UIDs and generateName suffixes. what names the decision,
	// as in "uid Network/default/main".
	Random func(what string) uint64
	// OnChange is called after each stored change, garbage collection included.
	// It may read from the Server but must not write to it.
	OnChange func(Change)
	// OnUnsupported is called when a write gives an open watch an event that is not modelled, which ends
	// that watch. Every other refusal is in a Response.
	OnUnsupported func(what string)
	// OmitManagedFields turns off the tracking of field ownership, so objects have no managedFields.
	// That halves the size of a typical object. Such a Server must not be given a server-side
	// apply (see Request.IsServerSideApply).
	OmitManagedFields bool
}

// A Change is one stored write. Old is nil for a new object and New for one
// that is gone. Both are shared, and must not be mutated.
type Change struct{ Old, New *unstructured.Unstructured }

// A Server is the state of one API server. Its methods must be called from one
// goroutine at a time.
type Server struct {
	types  *Types
	config Config
	// tables holds the objects of each kind, under the kind's storage version.
	tables map[*resource]*table
	// revision is the resourceVersion of the latest write to any object.
	revision uint64
	// compactedRevision is the revision at the last call of Compact.
	compactedRevision uint64
	garbage           garbageIndex
}

// New returns a Server that holds the four system namespaces, and the CRDs as
// Established objects.
func New(t *Types, c Config) *Server {
	return &Server{types: t, config: c, tables: map[*resource]*table{}, revision: t.initialRevision, compactedRevision: t.initialRevision}
}

// Do serves a request.
func (s *Server) Do(r *Request) *Response {
	resp, err := s.serve(r)
	if err != nil {
		resp = Failure(err)
		resp.Unsupported = unsupportedIn(err)
	}
	return resp
}

// serve passes a request to the handler of its verb.
func (s *Server) serve(r *Request) (*Response, *apierrors.StatusError) {
	if r.Unsupported != "" {
		return nil, notModelled(r.Unsupported)
	}
	if r.malformed != nil {
		return nil, r.malformed
	}
	if err := cmp.Or(s.types.readSchemas(r), s.checkTargetVersion(r)); err != nil {
		return nil, err
	}
	switch r.Verb {
	case Discovery:
		return s.types.Discover(r), nil
	case Get:
		e, err := s.findTarget(r)
		if err != nil {
			return nil, err
		}
		return r.respond(http.StatusOK, e), nil
	case List:
		return s.serveList(r)
	case WatchVerb:
		return s.serveWatch(r)
	case Delete:
		return s.serveDelete(r)
	case DeleteCollection:
		return s.serveDeleteCollection(r)
	default:
		w, err := s.write(r)
		if err != nil {
			return nil, err
		}
		return r.respond(w.code, w.entry), nil
	}
}

// A writeResult is the outcome of a create, update or patch: the HTTP status, and the object
// to respond with.
type writeResult struct {
	code  int
	entry *entry
}

// write serves a create, an update or a patch.
func (s *Server) write(r *Request) (writeResult, *apierrors.StatusError) {
	if err := r.checkWriteOptions(); err != nil {
		return writeResult{}, err
	}
	switch r.Verb {
	case Create:
		return s.serveCreate(r)
	case Update:
		return s.serveUpdate(r)
	default:
		return s.servePatch(r)
	}
}

// findTarget returns the stored object that a request names, or a NotFound error.
func (s *Server) findTarget(r *Request) (*entry, *apierrors.StatusError) {
	if e := s.find(r.res, r.target()); e != nil {
		return e, nil
	}
	return nil, r.notFound()
}

func (r *Request) notFound() *apierrors.StatusError {
	return apierrors.NewNotFound(r.res.groupResource(), r.Name)
}

// respond returns a response that holds e, in the version and the format that r asked for.
func (r *Request) respond(code int, e *entry) *Response {
	return &Response{Code: code, body: e.json(r.res, r.format)}
}

// IsServerSideApply reports whether r is a server-side apply.
func (r *Request) IsServerSideApply() bool { return r.Verb == Patch && r.mediaType == mediaApply }

// repeats reports whether r is byte for byte the same update as earlier, which may be nil.
func (r *Request) repeats(earlier *Request) bool {
	return earlier != nil && r.Verb == Update && r.res == earlier.res && r.Subresource == earlier.Subresource &&
		r.mediaType == earlier.mediaType && r.strictValidation() == earlier.strictValidation() && bytes.Equal(r.body, earlier.body)
}

// ChangedAnnotations returns the sorted keys of the annotations that a write would add or change, compared
// with the stored object. It has no effect, and does not say whether the write would be
// accepted.
func (s *Server) ChangedAnnotations(r *Request) []string {
	if r.Unsupported != "" || r.malformed != nil || r.dryRun() {
		return nil
	}
	if r.Subresource != "" && r.res.isCustom() {
		// A write to the status of a custom resource cannot change its metadata.
		return nil
	}
	var before map[string]string
	old := s.find(r.res, r.target())
	if old != nil {
		if r.repeats(old.lastNoopUpdate) {
			return nil
		}
		before = old.object.GetAnnotations()
	}
	var proposed *object
	switch {
	case r.Verb == Create || r.Verb == Update || r.IsServerSideApply():
		proposed, _ = r.decodedBody()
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
