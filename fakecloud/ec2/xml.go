package ec2

import (
	"bytes"
	"encoding/xml"
	"net/http"
	"strconv"

	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

const (
	namespace = ` xmlns="http://ec2.amazonaws.com/doc/2016-11-15/"`
	// requestID is the same in every response, so that what controllers store and log repeats.
	requestID = "00000000-0000-4000-8000-000000000000"
)

// An element is a piece of a response. The zero element stands for one that is left out.
type element struct {
	name, text string
	children   []element
}

func node(name string, children ...element) element { return element{name: name, children: children} }

func leaf(name, text string) element { return element{name: name, text: text} }

func flag(name string, value bool) element { return leaf(name, strconv.FormatBool(value)) }

// nonEmpty is a leaf that is left out if it has no text.
func nonEmpty(name, text string) element {
	if text == "" {
		return element{}
	}
	return leaf(name, text)
}

// set is EC2's list: an element with an item for each value.
func set[T any](name string, values []T, render func(T) []element) element {
	items := make([]element, len(values))
	for i, v := range values {
		items[i] = node("item", render(v)...)
	}
	return node(name, items...)
}

// done is the response of an action that has nothing to tell.
func done() []element { return []element{flag("return", true)} }

func success(action string, body []element) *http.Response {
	return respond(http.StatusOK, namespace, node(action+"Response", append([]element{leaf("requestId", requestID)}, body...)...))
}

func respond(status int, attributes string, root element) *http.Response {
	body := bytes.NewBufferString(xml.Header)
	root.write(body, attributes)
	response := httpapi.Response(status, "text/xml;charset=UTF-8", body.Bytes())
	response.Header.Set("X-Amzn-Requestid", requestID)
	return response
}

func (e element) write(out *bytes.Buffer, attributes string) {
	if e.name == "" {
		return
	}
	out.WriteString("<" + e.name + attributes + ">")
	_ = xml.EscapeText(out, []byte(e.text)) // A bytes.Buffer cannot fail.
	for _, child := range e.children {
		child.write(out, "")
	}
	out.WriteString("</" + e.name + ">")
}
