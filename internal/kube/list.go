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

// A listQuery holds the parsed options of a list or a watch.
type listQuery struct {
	internalversion.ListOptions
	selector selector
	// revision is the requested resourceVersion. It is zero for both "any" and "latest",
	// which are the same here because reads are never stale.
	revision uint64
}

// parseListQuery decodes and validates the options of a list or a watch. It refuses a
// resourceVersion that the server has not reached yet.
func (s *Server) parseListQuery(r *Request) (*listQuery, *apierrors.StatusError) {
	q := &listQuery{}
	if err := optionscheme.ParameterCodec.DecodeParameters(r.query, metav1.SchemeGroupVersion, &q.ListOptions); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	if err := invalidOptions("ListOptions", optionvalidation.ValidateListOptions(&q.ListOptions, true /* isWatchListFeatureEnabled */)); err != nil {
		return nil, err
	}
	if q.ResourceVersion != "" {
		var err error
		q.revision, err = strconv.ParseUint(q.ResourceVersion, 10, 64)
		if err != nil {
			return nil, invalidObject(r.res, "", field.ErrorList{field.Invalid(field.NewPath("resourceVersion"), q.ResourceVersion, err.Error())})
		}
	}
	if q.revision > s.revision {
		const retryAfterSeconds = 1
		err := apierrors.NewTimeoutError(fmt.Sprintf("Too large resource version: %d, current: %d", q.revision, s.revision), retryAfterSeconds)
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: metav1.CauseTypeResourceVersionTooLarge, Message: "Too large resource version"}}
		return nil, err
	}
	var err *apierrors.StatusError
	q.selector, err = r.newSelector(q.LabelSelector, q.FieldSelector)
	return q, err
}

// A page is the content of one list response.
type page struct {
	meta    metav1.ListMeta
	entries []*entry
}

func (s *Server) serveList(r *Request) (*Response, *apierrors.StatusError) {
	p, err := s.listPage(r)
	if err != nil {
		return nil, err
	}
	return r.respondWithPage(p), nil
}

// listPage returns the objects that a list request selects, from its continue token up to its
// limit.
func (s *Server) listPage(r *Request) (page, *apierrors.StatusError) {
	q, err := s.parseListQuery(r)
	if err != nil {
		return page{}, err
	}
	from, err := q.startCursor(s.revision)
	if err != nil {
		return page{}, err
	}
	t := s.table(r.res)
	if from.revision < t.compactedRevision {
		return page{}, t.expiredError(from.revision)
	}
	p := page{meta: metav1.ListMeta{ResourceVersion: strconv.FormatUint(from.revision, 10)}}
	p.entries = slices.DeleteFunc(t.listAt(from.revision, q.selector), func(e *entry) bool { return e.name.path() <= from.after })

	// Version "0" is served from the real server's cache, which does not page.
	paged := q.Limit > 0 && q.ResourceVersion != "0"
	if rest := int64(len(p.entries)) - q.Limit; paged && rest > 0 {
		p.entries = p.entries[:q.Limit]
		last := p.entries[q.Limit-1]
		p.meta.Continue = cursor{revision: from.revision, after: last.name.path()}.token()
		if q.selector.labels == nil && q.selector.fields == nil {
			p.meta.RemainingItemCount = &rest
		}
	}
	return p, r.res.checkVersion(p.entries...)
}

// A cursor says where a page begins: in the objects as they were at a revision, after the one
// with a given namespace/name. after is empty for the first page.
type cursor struct {
	revision uint64
	after    string
}

// token encodes the cursor as a list's continue token.
func (c cursor) token() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s", c.revision, c.after))
}

// startCursor returns where the requested page begins. latest is the server's current
// revision.
func (q *listQuery) startCursor(latest uint64) (cursor, *apierrors.StatusError) {
	if q.Continue == "" {
		// A list with a limit is of exactly the given revision, unless it asks otherwise.
		exactByDefault := q.ResourceVersionMatch == "" && q.Limit > 0
		exact := exactByDefault || q.ResourceVersionMatch == metav1.ResourceVersionMatchExact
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
	return cursor{revision: revision, after: after}, nil
}

// expiredError returns the 410 Gone error for a revision that has been compacted away.
func (t *table) expiredError(revision uint64) *apierrors.StatusError {
	return apierrors.NewResourceExpired(fmt.Sprintf("too old resource version: %d (%d)", revision, t.compactedRevision))
}

// respondWithPage builds the list's JSON by hand, so that it can reuse each object's cached
// encoding.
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
