package rest

import (
	jsonpatch "github.com/evanphx/json-patch/v5"
)

// mergePatch returns the result of applying a JSON merge patch (RFC 7396) to target.
func mergePatch(target, patch object) (object, error) {
	text, err := jsonpatch.MergePatch([]byte(encode(target)), []byte(encode(patch)))
	if err != nil {
		return nil, err
	}
	// Decoding discards the library's key order and its escaping of HTML characters.
	value, _ := decode(string(text))
	merged, _ := value.(object)
	restoreArrays(merged, patch)
	return merged, nil
}

// restoreArrays copies each array in patch to the same place in merged. A merge patch must
// store an array exactly as given, but the library removes null fields from the objects
// inside it, so that [{"a":null}] would become [{}].
func restoreArrays(merged, patch object) {
	for key, change := range patch {
		switch change := change.(type) {
		case []any:
			merged[key] = change
		case object:
			if nested, ok := merged[key].(object); ok {
				restoreArrays(nested, change)
			}
		}
	}
}
