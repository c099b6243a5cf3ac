// Package yamlstruct reads a file into a Go struct whose fields have yaml tags, with the spellings and the limits
// that scenarios have. A text field whose tag ends in ",json" takes any value, and holds it as JSON.
package yamlstruct

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

const (
	maxErrors = 20
	// maxText is in bytes.
	maxText = 64 << 10
	maxInt  = 1_000_000_000
)

// A Format is a sort of file.
type Format struct {
	// APIVersion is what such a file must give as its apiVersion, and Title what messages call it.
	APIVersion, Title string
	// Keywords holds the values of each type that has only a few. A file may give them in any letter case.
	Keywords map[reflect.Type][]string
}

// Words returns some keywords as plain texts.
func Words[T ~string](values ...T) []string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = string(value)
	}
	return all
}

// Lines holds the line of each value in a file by its path, which is in lower case, as in "collections[2].get".
type Lines map[string]int

// Of returns the line of a path or, if the file does not give it, that of the nearest value that contains it.
func (l Lines) Of(path string) int {
	for path != "" && l[path] == 0 {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return l[path]
}

// ReadFile returns the contents of a file, or enough of one that is too large for Decode to refuse it.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, yamltree.MaxBytes+1))
}

// HasVersion reports whether a file can be read, and gives this apiVersion.
func HasVersion(data []byte, apiVersion string) bool {
	file, err := yamltree.ReadWithPlaceholders(data)
	if err != nil || len(file.Documents) == 0 {
		return false
	}
	version := file.Documents[0].Get("apiVersion")
	return version != nil && literal.Normalize(version.Text) == apiVersion
}

// Decode fills the struct that into points to. Each of its errors starts with the file's name and a line.
func (f Format) Decode(name string, data []byte, into any) (Lines, error) {
	d := decoder{Format: f, file: name, lines: Lines{}}
	file, err := yamltree.ReadWithPlaceholders(data)
	if e, ok := errors.AsType[*yamltree.Error](err); ok {
		d.errorf(e.Line, "%s", e.Cause)
	} else if root := d.onlyDocument(file.Documents); root != nil {
		d.lines[""] = root.Line
		d.decodeStruct(root, reflect.ValueOf(into).Elem(), "")
	}
	return d.lines, errors.Join(d.errs...)
}

// A decoder's methods take a node n, the value v to store it in, and the path of that value. They note what is
// wrong and go on, so that one pass finds every mistake.
type decoder struct {
	Format
	file  string
	lines Lines
	errs  []error
}

func (d *decoder) errorf(line int, format string, args ...any) {
	switch {
	case len(d.errs) < maxErrors:
		d.errs = append(d.errs, fmt.Errorf("%s:%d: %w", d.file, line, fmt.Errorf(format, args...)))
	case len(d.errs) == maxErrors:
		d.errs = append(d.errs, fmt.Errorf("stopped after %d errors", maxErrors))
	}
}

func (d *decoder) stopped() bool { return len(d.errs) > maxErrors }

// onlyDocument returns the file's document, without the keys that every format has, or nil if it is not of this format.
func (d *decoder) onlyDocument(documents []*yamltree.Node) *yamltree.Node {
	if len(documents) == 0 {
		d.errorf(1, "the file is empty, and should hold a %s", d.Title)
		return nil
	}
	root := documents[0]
	switch version := root.Get("apiVersion"); {
	case len(documents) > 1:
		d.errorf(documents[1].Line, "a file holds one %s, and a second document starts here", d.Title)
	case version == nil && (root.Get("openapi") != nil || root.Get("swagger") != nil):
		d.errorf(root.Line, "this is an OpenAPI file, of which `soaksim describe` makes a %s", d.Title)
	case version == nil:
		d.errorf(root.Line, "a %s needs the line \"apiVersion: %s\"", d.Title, d.APIVersion)
	case literal.Normalize(version.Text) != d.APIVersion:
		d.errorf(version.Line, "a %s has the apiVersion %s, not %s", d.Title, d.APIVersion, literal.Quote(version.Text))
	default:
		root.Children = slices.DeleteFunc(root.Children, func(n *yamltree.Node) bool {
			return n == version || n.Key == "$schema" || strings.HasPrefix(strings.ToLower(n.Key), "x-")
		})
		return root
	}
	return nil
}

// A field is one of a struct that a file can give.
type field struct {
	reflect.StructField
	key    string
	isJSON bool
}

func fieldsOf(t reflect.Type) []field {
	var all []field
	for f := range t.Fields() {
		if key, isJSON := strings.CutSuffix(f.Tag.Get("yaml"), ",json"); key != "" && key != "-" {
			all = append(all, field{StructField: f, key: key, isJSON: isJSON})
		}
	}
	return all
}

func (d *decoder) decodeStruct(n *yamltree.Node, v reflect.Value, path string) {
	fields := fieldsOf(v.Type())
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	seen := map[string]int{}
	for _, child := range d.children(n, yamltree.Mapping, path) {
		i := indexFold(keys, child.Key)
		key, _, hasColon := strings.Cut(child.Key, ":")
		switch {
		case d.stopped():
			return
		case i < 0 && hasColon && indexFold(keys, key) >= 0:
			d.errorf(child.Line, "%s needs a space after its colon", literal.Quote(child.Key))
		case i < 0:
			d.errorf(child.Line, "%s%w", prefix(path), unknown("field", child.Key, keys))
		case d.isFirst(seen, keys[i], child):
			d.decode(child, v.FieldByIndex(fields[i].Index), join(path, keys[i]), fields[i].isJSON)
		}
	}
}

// isFirst reports whether a key is new to a mapping, in which it may have been spelt otherwise.
func (d *decoder) isFirst(seen map[string]int, key string, n *yamltree.Node) bool {
	if first, repeated := seen[key]; repeated {
		d.errorf(n.Line, "the key %s is repeated; it is already given on line %d", literal.Quote(n.Key), first)
		return false
	}
	seen[key] = n.Line
	return true
}

func (d *decoder) decode(n *yamltree.Node, v reflect.Value, path string, isJSON bool) {
	d.lines[strings.ToLower(path)] = n.Line
	switch v.Kind() {
	case reflect.Pointer:
		// A section whose lines are all commented out counts as left out. "{}" gives one with its defaults.
		if n.Kind != yamltree.Null {
			v.Set(reflect.New(v.Type().Elem()))
			d.decodeStruct(n, v.Elem(), path)
		}
	case reflect.Struct:
		d.decodeStruct(n, v, path)
	case reflect.Slice:
		d.decodeList(n, v, path)
	case reflect.Map:
		d.decodeMap(n, v, path, isJSON)
	default:
		if err := d.decodeScalar(n, v, isJSON); err != nil {
			d.errorf(n.Line, "%s: %w", path, err)
		}
	}
}

// decodeList fills a slice. Where the items are single values, one without brackets counts as a list of one.
func (d *decoder) decodeList(n *yamltree.Node, v reflect.Value, path string) {
	items := []*yamltree.Node{n}
	if n.Kind != yamltree.Scalar || v.Type().Elem().Kind() == reflect.Struct {
		items = d.children(n, yamltree.List, path)
	} else if strings.Contains(n.Text, ",") {
		d.errorf(n.Line, "%s: write several names as a list, such as [a, b]", path)
		return
	}
	for i, item := range items {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		d.decode(item, v.Index(i), fmt.Sprintf("%s[%d]", path, i), false)
	}
}

func (d *decoder) decodeMap(n *yamltree.Node, v reflect.Value, path string, isJSON bool) {
	seen := map[string]int{}
	for _, child := range d.children(n, yamltree.Mapping, path) {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if err := d.setText(key, child.Key); err != nil {
			d.errorf(child.Line, "%s: %w", path, err)
		} else if d.isFirst(seen, key.String(), child) {
			d.decode(child, value, join(path, key.String()), isJSON)
			if v.IsNil() {
				v.Set(reflect.MakeMap(v.Type()))
			}
			v.SetMapIndex(key, value)
		}
	}
}

func (d *decoder) decodeScalar(n *yamltree.Node, v reflect.Value, isJSON bool) error {
	switch {
	case isJSON:
		text, err := toJSON(n)
		v.SetString(text)
		return err
	case n.Kind == yamltree.Null:
		return errors.New("has no value")
	case n.Kind != yamltree.Scalar:
		return fmt.Errorf("needs a single value, not %s", n.Kind)
	case v.Type() == reflect.TypeFor[time.Duration]():
		return setDuration(v, n.Text)
	case v.Kind() == reflect.Bool:
		b, err := literal.Bool(n.Text)
		v.SetBool(b)
		return err
	case v.Kind() == reflect.Int:
		i, err := literal.Int(n.Text)
		if err == nil && (i < 0 || i > maxInt) {
			return fmt.Errorf("must be from 0 to %d, not %d", maxInt, i)
		}
		v.SetInt(i)
		return err
	}
	return d.setText(v, n.Text)
}

// setDuration reads a duration that is a limit, for which "never" and zero both mean that there is none.
func setDuration(v reflect.Value, text string) error {
	if literal.Normalize(text) == "never" {
		return nil
	}
	duration, err := literal.Duration(text)
	v.SetInt(int64(duration))
	return err
}

func (d *decoder) setText(v reflect.Value, text string) error {
	if len(text) > maxText {
		return fmt.Errorf("the text is longer than the limit of %d KiB", maxText>>10)
	}
	if keywords := d.Keywords[v.Type()]; keywords != nil && !d.stopped() {
		i := indexFold(keywords, strings.TrimSpace(text))
		if i < 0 {
			return unknown("value", text, keywords)
		}
		text = keywords[i]
	}
	v.SetString(text)
	return nil
}

// children returns those of a list or a mapping. A key with nothing under it counts as empty.
func (d *decoder) children(n *yamltree.Node, kind yamltree.Kind, path string) []*yamltree.Node {
	if n.Kind != kind && n.Kind != yamltree.Null {
		d.errorf(n.Line, "%sneeds %s, not %s", prefix(path), kind, n.Kind)
		return nil
	}
	return n.Children
}

func unknown(what, word string, valid []string) error {
	return fmt.Errorf("unknown %s %s; did you mean %q?", what, literal.Quote(word), suggest.Nearest(word, valid))
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func prefix(path string) string {
	if path == "" {
		return ""
	}
	return path + ": "
}
