package kube

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	optionscheme "k8s.io/apimachinery/pkg/apis/meta/internalversion/scheme"
	optionvalidation "k8s.io/apimachinery/pkg/apis/meta/internalversion/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A query is the options of a list or a watch.
type query struct {
	internalversion.ListOptions
	selector selector
	revision uint64 // zero for "any" and "latest", which here are the same
}

func (s *Server) parseQuery(r *Request) (*query, *apierrors.StatusError) {
	q := &query{}
	if err := optionscheme.ParameterCodec.DecodeParameters(r.query, metav1.SchemeGroupVersion, &q.ListOptions); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	if err := invalidOptions("ListOptions", optionvalidation.ValidateListOptions(&q.ListOptions, true)); err != nil {
		return nil, err
	}
	if q.ResourceVersion != "" {
		var err error
		if q.revision, err = strconv.ParseUint(q.ResourceVersion, 10, 64); err != nil {
			return nil, invalid(r.res, "", field.ErrorList{field.Invalid(field.NewPath("resourceVersion"), q.ResourceVersion, err.Error())})
		}
	}
	if q.revision > s.revision {
		err := apierrors.NewTimeoutError(fmt.Sprintf("Too large resource version: %d, current: %d", q.revision, s.revision), 1)
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: metav1.CauseTypeResourceVersionTooLarge, Message: "Too large resource version"}}
		return nil, err
	}
	var err *apierrors.StatusError
	q.selector, err = r.selector(q.LabelSelector, q.FieldSelector)
	return q, err
}

type page struct {
	meta    metav1.ListMeta
	entries []*entry
}

func (s *Server) list(r *Request) (*Response, *apierrors.StatusError) {
	p, err := s.page(r)
	if err != nil {
		return nil, err
	}
	return r.respondWithPage(p), nil
}

func (s *Server) page(r *Request) (page, *apierrors.StatusError) {
	q, err := s.parseQuery(r)
	if err != nil {
		return page{}, err
	}
	from, err := q.start(s.revision)
	if err != nil {
		return page{}, err
	}
	t := s.table(r.res)
	if from.revision < t.forgotten {
		return page{}, t.expired(from.revision)
	}
	p := page{meta: metav1.ListMeta{ResourceVersion: strconv.FormatUint(from.revision, 10)}}
	p.entries = slices.DeleteFunc(t.at(from.revision, q.selector), func(e *entry) bool { return e.name.path() <= from.after })

	// Version "0" is served from the real server's cache, which does not page.
	if rest := int64(len(p.entries)) - q.Limit; q.Limit > 0 && rest > 0 && q.ResourceVersion != "0" {
		p.entries = p.entries[:q.Limit]
		p.meta.Continue = cursor{from.revision, p.entries[q.Limit-1].name.path()}.token()
		if q.selector.labels == nil && q.selector.fields == nil {
			p.meta.RemainingItemCount = &rest
		}
	}
	return p, nil
}

// A cursor is a place in a consistent snapshot.
type cursor struct {
	revision uint64
	after    string
}

func (c cursor) token() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s", c.revision, c.after))
}

func (q *query) start(latest uint64) (cursor, *apierrors.StatusError) {
	if q.Continue == "" {
		exact := q.ResourceVersionMatch == metav1.ResourceVersionMatchExact || q.ResourceVersionMatch == "" && q.Limit > 0
		if exact && q.revision != 0 {
			return cursor{revision: q.revision}, nil
		}
		return cursor{revision: latest}, nil
	}
	if q.revision != 0 {
		return cursor{}, apierrors.NewBadRequest("specifying resource version is not allowed when using continue")
	}
	text, decodeErr := base64.RawURLEncoding.DecodeString(q.Continue)
	number, after, _ := strings.Cut(string(text), " ")
	revision, parseErr := strconv.ParseUint(number, 10, 64)
	if decodeErr != nil || parseErr != nil {
		return cursor{}, apierrors.NewBadRequest("invalid continue token")
	}
	return cursor{revision, after}, nil
}

func (t *table) expired(revision uint64) *apierrors.StatusError {
	return apierrors.NewResourceExpired(fmt.Sprintf("too old resource version: %d (%d)", revision, t.forgotten))
}

func (r *Request) respondWithPage(p page) *Response {
	version, kind := r.res.gvk.GroupVersion(), r.res.names.ListKind
	if r.format == formatMetadata {
		version, kind = metav1.SchemeGroupVersion, "PartialObjectMetadataList"
	}
	body := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":%s,"items":[`, version, kind, encode(p.meta))
	for i, e := range p.entries {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, e.json(r.res, r.format)...)
	}
	return &Response{Code: http.StatusOK, body: append(body, "]}"...)}
}
