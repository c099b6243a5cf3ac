package iteration

import (
	"encoding/base64"
	"reflect"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CloudURLPlaceholder stands for Env.URL, in any text of a manifest.
const CloudURLPlaceholder = "$(CLOUD_URL)"

// stableAddress is how an outcome spells the address of the loopback server, whose port differs between workers.
const stableAddress = "127.0.0.1:PORT"

// base64Fields names the field whose values are in base64, for each kind that has one.
var base64Fields = map[schema.GroupKind]string{{Kind: "Secret"}: "data", {Kind: "ConfigMap"}: "binaryData"}

// WithCloudURL returns a copy of a manifest that has url in place of the placeholder, even where that is in base64.
func WithCloudURL(o *unstructured.Unstructured, url string) *unstructured.Unstructured {
	filled := rewriteTexts(o, func(field textField) string { return strings.ReplaceAll(field.value, CloudURLPlaceholder, url) })
	field, hasBase64 := base64Fields[o.GroupVersionKind().GroupKind()]
	if !hasBase64 {
		return filled
	}
	values, _ := filled.Object[field].(map[string]any)
	for key, value := range values {
		encoded, _ := value.(string)
		// What is not base64 is left for the API server to refuse.
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		if err == nil && strings.Contains(string(decoded), CloudURLPlaceholder) {
			values[key] = base64.StdEncoding.EncodeToString([]byte(strings.ReplaceAll(string(decoded), CloudURLPlaceholder, url)))
		}
	}
	return filled
}

// HasCloudURL reports whether a manifest has the placeholder.
func HasCloudURL(o *unstructured.Unstructured) bool {
	return !reflect.DeepEqual(o.Object, WithCloudURL(o, "").Object)
}

// cloudURL returns Env.URL, which is empty for a target without an HTTP API.
func (w *world) cloudURL() string {
	if w.loopback == nil {
		return ""
	}
	return "http://" + w.loopback.Addr()
}

// fillInCloudURL returns a manifest as it is to be created.
func (w *world) fillInCloudURL(o *unstructured.Unstructured) *unstructured.Unstructured {
	if !w.target.UsesCloudURL {
		return o
	}
	return WithCloudURL(o, w.cloudURL())
}

// hideCloudPort takes the loopback server's port out of an outcome. A controller may copy the URL from a
// manifest into a resource or an error, and digests and stories would then differ from worker to worker.
func (w *world) hideCloudPort(out *Outcome) {
	if !w.target.UsesCloudURL {
		return
	}
	address := strings.TrimPrefix(w.cloudURL(), "http://")
	// The error of a connection also names the client's own port.
	pattern := regexp.MustCompile(`(127\.0\.0\.1:\d+->)?` + regexp.QuoteMeta(address) + `\b`)
	hide := func(text string) string {
		if !strings.Contains(text, address) {
			return text
		}
		return pattern.ReplaceAllLiteralString(text, stableAddress)
	}
	rewriteStrings(reflect.ValueOf(out), hide)
	for i, logged := range out.Complaints.Errors {
		out.Complaints.Errors[i].Err = rewrittenError{logged.Err, hide}
	}
}

// A rewrittenError changes the text of an error when that is asked for, which for most errors is never.
type rewrittenError struct {
	err     error
	rewrite func(string) string
}

func (e rewrittenError) Error() string { return e.rewrite(e.err.Error()) }

// rewriteStrings rewrites, in place, each string that v leads to through exported fields, pointers, slices and the
// values of maps. It writes only where a string changes, since much of a history shares its memory with the target.
func rewriteStrings(v reflect.Value, rewrite func(string) string) {
	switch v.Kind() {
	case reflect.String:
		if text := rewrite(v.String()); text != v.String() && v.CanSet() {
			v.SetString(text)
		}
	case reflect.Pointer:
		rewriteStrings(v.Elem(), rewrite)
	case reflect.Slice:
		for i := range v.Len() {
			rewriteStrings(v.Index(i), rewrite)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				rewriteStrings(field, rewrite)
			}
		}
	case reflect.Map:
		if v.Type().Elem() != reflect.TypeFor[string]() {
			return
		}
		for key, value := range v.Seq2() {
			if text := rewrite(value.String()); text != value.String() {
				v.SetMapIndex(key, reflect.ValueOf(text))
			}
		}
	}
}
