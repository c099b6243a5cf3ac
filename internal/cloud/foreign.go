package cloud

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// foreignName is the name of a resource that belongs to someone else, and stands in for its other texts too.
const foreignName = "someone-elses"

// CanAddForeign reports whether someone else could make a resource like this one. Nobody else makes one under
// the controller's own, so it must have no parent. Each kind gets at most one.
func (l *Ledger) CanAddForeign(k fakecloud.Key) bool {
	r := l.find(k).current()
	return r != nil && len(r.Parents) == 0 && !l.kinds[k.Kind].hasForeign
}

// AddForeign adds a resource of the kind of one for which CanAddForeign is true. It has the same fields, so that
// the controller can decode it, but no tag or value by which the controller could take it for its own.
func (l *Ledger) AddForeign(like fakecloud.Key) {
	store := l.kinds[like.Kind]
	store.hasForeign = true
	// An ID that the caller chose may be a path, whose start says which account or group the resource is in.
	scope, _ := path.Split(like.ID)
	request := fakecloud.CreateRequest{Kind: like.Kind, Name: foreignName, Fields: map[string]string{}}
	for field, value := range l.find(like).current().Fields {
		// A REST description keeps the account and the time of creation in fields whose names are in braces.
		if !strings.HasPrefix(field, "{") {
			value = anonymous(value)
		}
		request.Fields[field] = value
	}
	id := scope + foreignName
	if !store.NamedIDs {
		id = l.newID(like.Kind, foreignName)
	}
	l.add(history.Cloud, foreignName, l.newResource(id, request, fakecloud.Ready))
}

// anonymous returns a value of the same type, be it plain text or JSON, that says nothing of whose it is.
func anonymous(value string) string {
	_, notNumber := strconv.ParseFloat(value, 64)
	_, notTime := time.Parse(time.RFC3339, strings.Trim(value, `"`))
	switch {
	case notTime == nil || value == "" || value == "null":
		return value
	case notNumber == nil:
		return "0"
	case value == "true" || value == "false":
		return "false"
	case value[0] == '{':
		return "{}"
	case value[0] == '[':
		return "[]"
	case value[0] == '"':
		return strconv.Quote(foreignName)
	}
	return foreignName
}
