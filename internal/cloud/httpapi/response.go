package httpapi

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
)

// Response returns a complete HTTP response.
func Response(status int, contentType string, body []byte) *http.Response {
	return &http.Response{
		StatusCode: status, Status: statusLine(status),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        http.Header{"Content-Type": {contentType}},
		ContentLength: int64(len(body)),
		Body:          io.NopCloser(bytes.NewReader(body)),
	}
}

func statusLine(status int) string { return strconv.Itoa(status) + " " + http.StatusText(status) }
