package kube

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

	body      []byte
	mediaType string
	// retryAfter, if positive, is the Retry-After header in seconds.
	retryAfter int32
	// inStream marks a failure that is sent as a watch event, under HTTP 200.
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
		Header:        http.Header{"Content-Type": {cmp.Or(r.mediaType, mediaJSON)}},
		Body:          io.NopCloser(bytes.NewReader(r.body)),
		ContentLength: int64(len(r.body)),
		Request:       req,
	}
	if r.retryAfter > 0 {
		resp.Header.Set("Retry-After", strconv.Itoa(int(r.retryAfter)))
	}
	if r.Watch != nil {
		resp.Body = &watchBody{watch: r.Watch, request: req}
		resp.ContentLength = -1 // unknown
	}
	return resp
}

// Failure returns err as the API server would send it.
func Failure(err *apierrors.StatusError) *Response {
	status := err.ErrStatus
	status.TypeMeta = v1TypeMeta("Status")
	r := &Response{Code: int(status.Code), Reason: status.Reason, body: encode(status)}
	if status.Details != nil {
		r.retryAfter = status.Details.RetryAfterSeconds
	}
	return r
}

func v1TypeMeta(kind string) metav1.TypeMeta { return metav1.TypeMeta{APIVersion: "v1", Kind: kind} }
