package kube

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Verb is what a request does.
type Verb string

// The verbs. WatchVerb is so named because Watch is the stream that it opens.
const (
	Discovery        Verb = "discovery"
	Get              Verb = "get"
	List             Verb = "list"
	WatchVerb        Verb = "watch"
	Create           Verb = "create"
	Update           Verb = "update"
	Patch            Verb = "patch"
	Delete           Verb = "delete"
	DeleteCollection Verb = "deletecollection"
)

// A format is the shape of response that the client asked for.
type format uint8

const (
	formatObject format = iota
	formatMetadata
	formatAggregated
)

// maxBody is the real server's limit.
const maxBody = 3 << 20

// A Request is a parsed HTTP request.
type Request struct {
	Verb Verb
	// The Name of a create comes from its body: its generateName if it has no name.
	Group, Kind, Namespace, Name, Subresource string
	// Unsupported, if not empty, says what about this request is not modelled.
	Unsupported string

	res    *resource
	path   string
	query  url.Values
	format format
	agent  string
	media  string
	body   []byte
	// decoded is the body, between its first use and the write that consumes it.
	decoded *object
	// residue is that of the entry which an apply would store.
	residue string
	// malformed is the answer to a request that is wrong whatever is stored.
	malformed *apierrors.StatusError
}

// Parse reads and closes the body of req. Any goroutine may call it.
func (t *Types) Parse(req *http.Request) *Request {
	r := &Request{Verb: Get, path: strings.TrimSuffix(req.URL.Path, "/"), agent: req.UserAgent()}
	if req.URL.RawQuery != "" {
		r.query = req.URL.Query()
	}
	r.readBody(req)
	t.route(r, req.Method)
	r.negotiate(req.Header.Get("Accept"))
	if r.Unsupported != "" {
		r.Unsupported = fmt.Sprintf("%s %s: %s", req.Method, req.URL.Path, r.Unsupported)
	} else if r.Verb == Create && r.malformed == nil {
		if o, err := r.object(); err == nil {
			r.Name = cmp.Or(o.GetName(), o.GetGenerateName())
		}
	}
	return r
}

func (r *Request) readBody(req *http.Request) {
	if req.Body == nil {
		return
	}
	r.media, _, _ = strings.Cut(req.Header.Get("Content-Type"), ";")
	buf := bytes.NewBuffer(make([]byte, 0, min(max(req.ContentLength, 0), maxBody)+bytes.MinRead))
	_, err := buf.ReadFrom(req.Body)
	if err = cmp.Or(err, req.Body.Close()); err != nil {
		r.malformed = apierrors.NewBadRequest(err.Error())
	} else if buf.Len() > maxBody {
		r.malformed = apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", maxBody))
	}
	r.body = buf.Bytes()
}

func (t *Types) route(r *Request, method string) {
	var gv schema.GroupVersion
	parts := strings.Split(strings.TrimPrefix(r.path, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) > 2:
		gv, parts = schema.GroupVersion{Version: parts[1]}, parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		gv, parts = schema.GroupVersion{Group: parts[1], Version: parts[2]}, parts[3:]
	case method == http.MethodGet && (parts[0] == "api" || parts[0] == "apis" || r.path == "/version"):
		r.Verb = Discovery
		return
	default:
		r.Unsupported = "this path is not modelled"
		return
	}
	if parts[0] == "namespaces" && len(parts) > 2 && parts[2] != subStatus && parts[2] != subFinalize {
		r.Namespace, parts = parts[1], parts[2:]
	}
	if len(parts) > 1 {
		r.Name, r.Subresource = parts[1], strings.Join(parts[2:], "/")
	}
	r.Group, r.Verb = gv.Group, r.verbOf(method)
	if r.res = t.byPath[gv.WithResource(parts[0])]; r.res == nil {
		r.Unsupported = fmt.Sprintf("%s has no resource %q: is its CRD missing?", gv, parts[0])
		return
	}
	r.Kind = r.res.gvk.Kind
	r.Unsupported = r.res.unsupported(r.Verb, r.Subresource)
	r.malformed = cmp.Or(r.checkRoute(), r.malformed)
}

func (r *Request) verbOf(method string) Verb {
	switch named := r.Name != ""; {
	case method == http.MethodGet && named:
		return Get
	case method == http.MethodGet && r.flag("watch"):
		return WatchVerb
	case method == http.MethodGet:
		return List
	case method == http.MethodPost && !named:
		return Create
	case method == http.MethodPut && named:
		return Update
	case method == http.MethodPatch && named:
		return Patch
	case method == http.MethodDelete && named:
		return Delete
	case method == http.MethodDelete:
		return DeleteCollection
	default:
		return Verb(method)
	}
}

func (r *Request) checkRoute() *apierrors.StatusError {
	_, known := r.res.subresources[r.Subresource]
	everywhere := r.res.namespaced && r.Namespace == ""
	switch {
	case !known && r.res.isCustom():
		return apierrors.NewNotFound(r.res.groupResource(), r.Name)
	case !known, !r.res.namespaced && r.Namespace != "", everywhere && r.Name != "":
		return noSuchPath()
	case !slices.Contains(r.res.verbs(r.Subresource), string(r.Verb)), everywhere && r.Verb != List && r.Verb != WatchVerb:
		return apierrors.NewMethodNotSupported(r.res.groupResource(), string(r.Verb))
	default:
		return nil
	}
}

// negotiate picks the first acceptable shape. Responses are always JSON, which
// client-go decodes by their Content-Type even where it would prefer protobuf.
func (r *Request) negotiate(accept string) {
	for choice := range strings.SplitSeq(accept, ",") {
		media, params, _ := strings.Cut(strings.TrimSpace(choice), ";")
		switch {
		case media != "" && media != mediaJSON && media != "*/*" && media != "application/*":
		case !strings.Contains(params, "as="):
			return
		case strings.Contains(params, "as=PartialObjectMetadata"):
			r.format = formatMetadata
			return
		case strings.Contains(params, "as=APIGroupDiscoveryList") && slices.Contains(strings.Split(params, ";"), "v=v2"):
			r.format = formatAggregated
			return
		}
	}
	if r.Verb != Discovery {
		r.Unsupported = cmp.Or(r.Unsupported, fmt.Sprintf("Accept %q is not modelled: responses are JSON objects or their metadata", accept))
	}
}

func (r *Request) flag(key string) bool {
	v := r.query.Get(key)
	return r.query.Has(key) && v != "0" && !strings.EqualFold(v, "false")
}

func (r *Request) target() name { return name{r.Namespace, r.Name} }

func (r *Request) dryRun() bool { return r.query.Has("dryRun") }

func (r *Request) strict() bool {
	return r.query.Get("fieldValidation") == metav1.FieldValidationStrict
}

// manager names the owner of the fields that this request sets.
func (r *Request) manager() string {
	program, _, _ := strings.Cut(r.agent, "/")
	return cmp.Or(r.query.Get("fieldManager"), program)
}
