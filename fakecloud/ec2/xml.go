package ec2

import (
	"bytes"
	"encoding/xml"
	"net/http"
	"strconv"

	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

const namespace = ` xmlns="http://ec2.amazonaws.com/doc/2016-11-15/"`

// An element is an XML element of a response. The zero element is left out of the output.
type element struct {
	name, text string
	children   []element
	// markup is XML that is written as it is, in the place of an element.
	markup string
}

// node returns an element that has child elements.
func node(name string, children ...element) element { return element{name: name, children: children} }

// leaf returns an element that holds text.
func leaf(name, text string) element { return element{name: name, text: text} }

func boolLeaf(name string, value bool) element { return leaf(name, strconv.FormatBool(value)) }

// optionalLeaf returns a leaf that is left out of the output if text is empty.
func optionalLeaf(name, text string) element {
	if text == "" {
		return element{}
	}
	return leaf(name, text)
}

// itemSet returns a list in EC2's form: an element that has an <item> child for each value.
func itemSet[T any](name string, values []T, render func(T) []element) element {
	items := make([]element, len(values))
	for i, v := range values {
		items[i] = node("item", render(v)...)
	}
	return node(name, items...)
}

// returnTrue is the response body of an action that has no result but its success.
func returnTrue() []element { return []element{boolLeaf("return", true)} }

// successResponse wraps body, with the request ID, in the action's response element.
func successResponse(action string, body []element) *http.Response {
	return xmlResponse(http.StatusOK, namespace, node(action+"Response", append([]element{leaf("requestId", awswire.RequestID)}, body...)...))
}

// xmlResponse returns an HTTP response that holds an XML document. attributes is written as it
// is into the root element's tag.
func xmlResponse(status int, attributes string, root element) *http.Response {
	body := bytes.NewBufferString(xml.Header)
	root.write(body, attributes)
	response := httpapi.Response(status, "text/xml;charset=UTF-8", body.Bytes())
	response.Header.Set("X-Amzn-Requestid", awswire.RequestID)
	return response
}

// write appends the element's XML to out. attributes is written as it is into the opening tag.
func (e element) write(out *bytes.Buffer, attributes string) {
	if e.name == "" {
		out.WriteString(e.markup)
		return
	}
	out.WriteString("<" + e.name + attributes + ">")
	_ = xml.EscapeText(out, []byte(e.text)) // A bytes.Buffer cannot fail.
	for _, child := range e.children {
		child.write(out, "")
	}
	out.WriteString("</" + e.name + ">")
}
