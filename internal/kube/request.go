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

// A responseFormat is the form of response that the client's Accept header asks for.
type responseFormat uint8

const (
	formatObject     responseFormat = iota // whole objects
	formatMetadata                         // only the metadata, as PartialObjectMetadata
	formatAggregated                       // aggregated discovery, which lists all groups and resources in one document
)

// maxBodyBytes is the real server's limit on the size of a request's body.
const maxBodyBytes = 3 << 20

// A Request is a parsed HTTP request.
type Request struct {
	Verb Verb
	// The Name of a create comes from its body: its generateName if it has no name.
	Group, Kind, Namespace, Name, Subresource string
	// Unsupported, if not empty, says what about this request is not modelled.
	Unsupported string

	res       *resource
	path      string
	query     url.Values
	format    responseFormat
	userAgent string
	mediaType string
	body      []byte
	// decoded caches the decoded body, from its first use until a write takes it over.
	decoded *object
	// hiddenState is set by a server-side apply, and becomes the hiddenState of the entry that
	// it stores.
	hiddenState string
	// malformed, if set, is the error for a request that is wrong regardless of what is
	// stored.
	malformed *apierrors.StatusError
}

// Parse turns an HTTP request into a Request, and reads and closes its body. It cannot fail:
// Server.Do reports whatever is wrong with the request. Any goroutine may call it.
func (t *Types) Parse(req *http.Request) *Request {
	r := &Request{Verb: Get, path: strings.TrimSuffix(req.URL.Path, "/"), userAgent: req.UserAgent()}
	if req.URL.RawQuery != "" {
		r.query = req.URL.Query()
	}
	r.readBody(req)
	t.route(r, req.Method)
	r.negotiate(req.Header.Get("Accept"))
	if r.Unsupported != "" {
		r.Unsupported = fmt.Sprintf("%s %s: %s", req.Method, req.URL.Path, r.Unsupported)
	} else if r.Verb == Create && r.malformed == nil {
		if o, err := r.decodedBody(); err == nil {
			r.Name = cmp.Or(o.GetName(), o.GetGenerateName())
		}
	}
	return r
}

// readBody reads and closes the body, and notes its media type.
func (r *Request) readBody(req *http.Request) {
	if req.Body == nil {
		return
	}
	r.mediaType, _, _ = strings.Cut(req.Header.Get("Content-Type"), ";")
	// ReadFrom grows the buffer unless it has MinRead bytes to spare. An unknown length is -1.
	expected := min(max(req.ContentLength, 0), maxBodyBytes)
	buf := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, readErr := buf.ReadFrom(req.Body)
	closeErr := req.Body.Close()
	if err := cmp.Or(readErr, closeErr); err != nil {
		r.malformed = apierrors.NewBadRequest(err.Error())
	} else if buf.Len() > maxBodyBytes {
		r.malformed = apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", maxBodyBytes))
	}
	r.body = buf.Bytes()
}

// negotiate sets the response format from the first choice in an Accept header that is
// modelled. Responses are always JSON, which client-go decodes by their Content-Type even
// where it would prefer protobuf.
func (r *Request) negotiate(accept string) {
	for choice := range strings.SplitSeq(accept, ",") {
		media, params, _ := strings.Cut(strings.TrimSpace(choice), ";")
		acceptsJSON := media == "" || media == mediaJSON || media == "*/*" || media == "application/*"
		if !acceptsJSON {
			continue
		}
		switch {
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

// boolParam reads a boolean query parameter as the real server does: it is true if it is
// present with any value but "0" or "false".
func (r *Request) boolParam(key string) bool {
	v := r.query.Get(key)
	return r.query.Has(key) && v != "0" && !strings.EqualFold(v, "false")
}

// target returns the name of the object that the request is for.
func (r *Request) target() objectName { return objectName{namespace: r.Namespace, name: r.Name} }

func (r *Request) dryRun() bool { return r.query.Has("dryRun") }

// strictValidation reports whether unknown fields are errors. Otherwise they are dropped.
func (r *Request) strictValidation() bool {
	return r.query.Get("fieldValidation") == metav1.FieldValidationStrict
}

// managerName returns the name under which managedFields records this request's changes: its
// fieldManager parameter, or else the program in its User-Agent.
func (r *Request) managerName() string {
	program, _, _ := strings.Cut(r.userAgent, "/")
	return cmp.Or(r.query.Get("fieldManager"), program)
}
