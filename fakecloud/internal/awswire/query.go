package awswire

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// paramName matches the names of parameters. Each part can then be the name of an element, or is an index. Their
// number is bounded, since each makes one more level.
var paramName = regexp.MustCompile(`^[A-Za-z]\w*(\.([A-Za-z]\w*|[1-9]\d*)){0,64}$`)

// decodeQuery reads a form, in which Tags.member.1.Key is a path to a value.
func decodeQuery(form string) (action string, params jsonvalue.Object, err error) {
	values, err := url.ParseQuery(form)
	if err != nil {
		return "", nil, err
	}
	action = values.Get("Action")
	values.Del("Action")
	values.Del("Version")
	params = jsonvalue.Object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !paramName.MatchString(name) {
			return action, nil, fmt.Errorf("%q cannot be the name of a parameter", name)
		}
		jsonvalue.Set(params, name, values.Get(name))
	}
	for name, value := range params {
		params[name] = gather(name, value)
	}
	return action, params, nil
}

// gather turns each object whose keys count from 1 into an array or, if that holds the entries of a map, into the map.
func gather(name string, value any) any {
	o, isObject := value.(jsonvalue.Object)
	if !isObject {
		return value
	}
	for key, member := range o {
		o[key] = gather(key, member)
	}
	items, entries := make([]any, len(o)), jsonvalue.Object{}
	for i := range items {
		items[i] = o[strconv.Itoa(i+1)]
		if items[i] == nil {
			return o
		}
		entry, _ := items[i].(jsonvalue.Object)
		if key, hasKey := entry["key"].(string); hasKey {
			entries[key] = entry["value"]
		}
	}
	if name == mapEntry && len(entries) == len(items) {
		return entries
	}
	return items
}
