// Package awswire reads and writes AWS's protocols. It has no model of any service, so a request or a reply is
// a JSON object of the same shape as on the wire:
//
//   - In XML and in the query protocol every value is a text, and an array is an element that repeats. So the usual
//     list is {"member": [...]}.
//   - A map of the query protocol is {"entry": {key: value}}.
package awswire

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
)

const (
	// Account owns every resource.
	Account = "123456789012"
	// RequestID is the same in every response, so that what controllers store and log is the same in every run.
	RequestID = "00000000-0000-4000-8000-000000000000"
)

// A Protocol is one of AWS's wire formats.
type Protocol string

// The protocols.
const (
	JSON10   Protocol = "json-1.0"
	JSON11   Protocol = "json-1.1"
	RESTJSON Protocol = "rest-json"
	RESTXML  Protocol = "rest-xml"
	Query    Protocol = "query"
)

// IsREST reports whether a request's method and path say which action it is for.
func (p Protocol) IsREST() bool { return p == RESTJSON || p == RESTXML }

// IsXML reports whether replies are in XML.
func (p Protocol) IsXML() bool { return p == RESTXML || p == Query }

// IsHost reports whether a host name is in one of AWS's domains for APIs.
func IsHost(host string) bool {
	host = strings.TrimSuffix(host, ".cn")
	return strings.HasSuffix(host, ".amazonaws.com") || strings.HasSuffix(host, ".api.aws")
}

// Decode returns the parameters in a request's body and, unless the protocol is one of REST, the action that it names.
func (p Protocol) Decode(r *http.Request, body []byte) (action string, params jsonvalue.Object, err error) {
	switch {
	case p == Query:
		return decodeQuery(r.URL.RawQuery + "&" + string(body))
	case !p.IsREST():
		target := r.Header.Get("X-Amz-Target")
		action = target[strings.LastIndex(target, ".")+1:]
	}
	if len(body) == 0 {
		return action, jsonvalue.Object{}, nil
	}
	if p == RESTXML {
		params, err = decodeXML(body)
		return action, params, err
	}
	value, isJSON := jsonvalue.Decode(string(body))
	params, isObject := value.(jsonvalue.Object)
	if !isJSON || !isObject {
		return action, nil, errors.New("the body is not a JSON object")
	}
	return action, params, nil
}

// Time returns a time as the protocol writes one.
func (p Protocol) Time(t time.Time) any {
	if p.IsXML() {
		return t.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	return json.Number(strconv.FormatFloat(float64(t.UnixMilli())/1000, 'f', -1, 64))
}

// Success returns the response to an action. Under RESTXML, the reply's only key is the root element.
func (p Protocol) Success(action string, status int, reply jsonvalue.Object) *http.Response {
	reply = withoutNulls(reply)
	if p == Query {
		reply = jsonvalue.Object{action + "Response": jsonvalue.Object{
			action + "Result": reply, "ResponseMetadata": jsonvalue.Object{"RequestId": RequestID},
		}}
	}
	return p.response(status, reply)
}

// An Error is a service's refusal of a request.
type Error struct {
	Status        int
	Code, Message string
	// QueryCode is the code that the error had before its service moved from the query protocol to JSON. SDKs
	// report that one, if they are given it.
	QueryCode string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Failure returns the response that carries an error.
func (p Protocol) Failure(e *Error) *http.Response {
	blamed := "Sender"
	if e.Status >= http.StatusInternalServerError {
		blamed = "Receiver"
	}
	if p.IsXML() {
		return p.response(e.Status, jsonvalue.Object{"ErrorResponse": jsonvalue.Object{
			"Error": jsonvalue.Object{"Type": blamed, "Code": e.Code, "Message": e.Message}, "RequestId": RequestID,
		}})
	}
	response := p.response(e.Status, jsonvalue.Object{"__type": e.Code, "message": e.Message})
	if p == RESTJSON {
		response.Header.Set("X-Amzn-Errortype", e.Code)
	}
	if e.QueryCode != "" {
		response.Header.Set("X-Amzn-Query-Error", e.QueryCode+";"+blamed)
	}
	return response
}

var contentTypes = map[Protocol]string{
	JSON10: "application/x-amz-json-1.0", JSON11: "application/x-amz-json-1.1", RESTJSON: "application/json", RESTXML: "text/xml", Query: "text/xml",
}

func (p Protocol) response(status int, reply jsonvalue.Object) *http.Response {
	var body []byte
	switch {
	case status == http.StatusNoContent:
	case p.IsXML():
		body = encodeXML(reply)
	default:
		body = []byte(jsonvalue.Encode(reply))
	}
	response := httpapi.Response(status, contentTypes[p], body)
	response.Header.Set("X-Amzn-Requestid", RequestID)
	return response
}

// withoutNulls leaves out the members that have no value, as AWS does, and the objects that had only such members.
func withoutNulls(o jsonvalue.Object) jsonvalue.Object {
	kept := jsonvalue.Object{}
	for key, member := range o {
		switch value := member.(type) {
		case nil:
		case jsonvalue.Object:
			if inner := withoutNulls(value); len(inner) > 0 || len(value) == 0 {
				kept[key] = inner
			}
		case []any:
			for i, item := range value {
				if inner, isObject := item.(jsonvalue.Object); isObject {
					value[i] = withoutNulls(inner)
				}
			}
			kept[key] = value
		default:
			kept[key] = value
		}
	}
	return kept
}
