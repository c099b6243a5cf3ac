package kube

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A Response is the answer to a Request.
type Response struct {
	Code int
	// Reason is set on a failure.
	Reason metav1.StatusReason
	// Unsupported is set when the request was refused, with 501, as not modelled.
	Unsupported string
	// Watch is set for a successful watch.
	Watch *Watch

	body       []byte
	media      string
	retryAfter int32
	// inStream marks a failure that travels as a watch event, under HTTP 200.
	inStream bool
}

// HTTP returns the response in wire form. Any goroutine may call it, once.
func (r *Response) HTTP(req *http.Request) *http.Response {
	code := r.Code
	if r.inStream {
		code = http.StatusOK
	}
	resp := &http.Response{
		StatusCode: code,
		Status:     strconv.Itoa(code) + " " + http.StatusText(code),
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        http.Header{"Content-Type": {cmp.Or(r.media, mediaJSON)}},
		Body:          io.NopCloser(bytes.NewReader(r.body)),
		ContentLength: int64(len(r.body)),
		Request:       req,
	}
	if r.retryAfter > 0 {
		resp.Header.Set("Retry-After", strconv.Itoa(int(r.retryAfter)))
	}
	if r.Watch != nil {
		resp.Body, resp.ContentLength = &watchBody{watch: r.Watch, request: req}, -1
	}
	return resp
}

// Failure returns err as the API server would send it.
func Failure(err *apierrors.StatusError) *Response {
	status := err.ErrStatus
	status.TypeMeta = metaType("Status")
	r := &Response{Code: int(status.Code), Reason: status.Reason, body: encode(status)}
	if status.Details != nil {
		r.retryAfter = status.Details.RetryAfterSeconds
	}
	return r
}

func notModelled(what string) *apierrors.StatusError {
	return statusError(http.StatusNotImplemented, "NotImplemented", "soaksim: "+what)
}

func metaType(kind string) metav1.TypeMeta { return metav1.TypeMeta{APIVersion: "v1", Kind: kind} }

func statusError(code int32, reason metav1.StatusReason, message string) *apierrors.StatusError {
	return &apierrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}}
}

// asStatusError gives an error from a library the form in which the real server reports it.
func asStatusError(err error) *apierrors.StatusError {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status
	}
	return statusError(http.StatusInternalServerError, metav1.StatusReasonUnknown, err.Error())
}

func noSuchPath() *apierrors.StatusError {
	return statusError(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
}

// invalid returns nil if errs is empty. It sorts them, because validators walk maps.
func invalid(res *resource, name string, errs field.ErrorList) *apierrors.StatusError {
	if len(errs) == 0 {
		return nil
	}
	slices.SortFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
	return apierrors.NewInvalid(res.gvk.GroupKind(), name, errs)
}

// invalidOptions returns nil if errs is empty.
func invalidOptions(kind string, errs field.ErrorList) *apierrors.StatusError {
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(schema.GroupKind{Group: metav1.GroupName, Kind: kind}, "", errs)
}
