package jsonvalue

import (
	jsonpatch "github.com/evanphx/json-patch/v5"
)

// MergePatch returns the result of applying a JSON merge patch (RFC 7396) to target.
func MergePatch(target, patch Object) (Object, error) {
	text, err := jsonpatch.MergePatch([]byte(Encode(target)), []byte(Encode(patch)))
	if err != nil {
		return nil, err
	}
	// Decoding discards the library's key order and its escaping of HTML characters.
	value, _ := Decode(string(text))
	merged, _ := value.(Object)
	restoreArrays(merged, patch)
	return merged, nil
}

// restoreArrays copies each array in patch to the same place in merged. A merge patch must
// store an array exactly as given, but the library removes null fields from the objects
// inside it, so that [{"a":null}] would become [{}].
func restoreArrays(merged, patch Object) {
	for key, change := range patch {
		switch change := change.(type) {
		case []any:
			merged[key] = change
		case Object:
			if nested, ok := merged[key].(Object); ok {
				restoreArrays(nested, change)
			}
		}
	}
}
