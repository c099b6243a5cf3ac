package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// A decoder turns the YAML tree of one run into a Spec. Its decodeX methods take a node n, the
// Go value v to store it in, and the path of that value, such as "faults[2].kind". They add
// what is wrong to the reader's errors and go on, so that one pass finds every mistake.
type decoder struct {
	*reader
	// scope holds the params of the run.
	scope *scope
	spec  Spec
	// failed holds each path whose value could not be read, and the paths that contain it.
	failed map[string]bool
}

// decode reads and validates the run that root describes, once the keys that
// are not a Spec's have been taken out of it.
func (r *reader) decode(root *yamltree.Node, params *scope) Spec {
	d := decoder{reader: r, scope: params, spec: New(""), failed: map[string]bool{}}
	d.spec.origin = &origin{file: r.file, locations: map[string]location{"": {line: root.Line}}}
	d.resolveParams()
	d.applyProfile(root.Get("cloud").Get("profile"))
	d.decodeMapping(specFields, root, reflect.ValueOf(&d.spec).Elem(), "")
	if !r.stopped() {
		validator{spec: d.spec, errs: r.errs, written: d.spec.origin.locations, failed: d.failed}.run()
	}
	if d.spec.Swarm && root.Get("faults") == nil {
		d.spec.Faults = SwarmFaults()
	}
	return d.spec
}

// resolveParams stores the final value of every param in the Spec.
func (d *decoder) resolveParams() {
	d.spec.Params = map[string]string{}
	for _, name := range d.scope.names() {
		if d.stopped() {
			return
		}
		b := d.scope.bindings[name]
		text, err := d.scope.value(name)
		if err != nil {
			d.errorf(b.line, "%s: %w", name, err)
		}
		d.countWork(max(b.line, 1), countTextValues(b.text)+len(text)/bytesPerValue)
		d.spec.Params[name] = text
	}
}

// applyProfile replaces the default cloud with the profile that n names, if there is one. It
// runs before the other fields are decoded, so that they override the profile.
func (d *decoder) applyProfile(n *yamltree.Node) {
	if n == nil {
		return
	}
	const path = "cloud.profile"
	if name, ok := d.expandedText(n, path); ok {
		cloud, err := Profile(name)
		if err != nil {
			d.fail(path, err)
			return
		}
		d.spec.Cloud = cloud
	}
}

// fail reports that the value at path cannot be read.
func (d *decoder) fail(path string, err error) {
	d.errs.add(d.spec.Errorf(path, "%s: %w", path, err))
	d.markFailed(path)
}

// markFailed records path and every path that contains it as unreadable, so that validation
// does not report the same mistake again.
func (d *decoder) markFailed(path string) {
	for ; path != ""; path = parentPath(path) {
		d.failed[path] = true
	}
}

// expandedText returns the text of a single value with its params filled in. It returns false
// if it has reported an error instead, or if reading has stopped.
func (d *decoder) expandedText(n *yamltree.Node, path string) (string, bool) {
	if d.stopped() {
		return "", false
	}
	d.spec.origin.locations[path] = location{line: n.Line}
	text := n.Text
	var err error
	switch {
	case n.Kind == yamltree.Null:
		err = errors.New("has no value")
	case n.Kind != yamltree.Scalar:
		err = fmt.Errorf("needs a single value, not %s", n.Kind)
	case strings.Contains(text, "${"):
		text, err = d.scope.expand(text)
		if err == nil {
			d.spec.origin.locations[path] = location{line: n.Line, note: d.scope.describeSources(n.Text)}
		}
		d.countWork(n.Line, len(text)/bytesPerValue)
	}
	if err != nil {
		d.fail(path, err)
	}
	return text, err == nil
}

// decodeMapping fills the struct v, whose fields are fs.
func (d *decoder) decodeMapping(fs fields, n *yamltree.Node, v reflect.Value, path string) {
	valid := fs.names()
	if path == "cloud" {
		// The profile is not a field of a Spec; applyProfile reads it.
		valid = append(valid, "profile")
	}
	members, ok := d.knownMembers(n, path, valid)
	if !ok {
		d.markFailed(path)
	}
	for _, member := range members {
		if f, found := fs.find(member.Key); found {
			d.decodeField(f, member, v.Field(f.index), join(path, f.name))
		}
	}
}

// decodeField fills one field of a struct, in the way that its Go type calls for.
func (d *decoder) decodeField(f field, n *yamltree.Node, v reflect.Value, path string) {
	d.spec.origin.locations[path] = location{line: n.Line}
	switch {
	case f.shape == reflect.Slice:
		d.decodeList(f, n, v, path)
	case f.shape == reflect.Map:
		d.decodeEntries(f, n, v, path)
	case f.value == nil: // a struct
		d.decodeMapping(f.fields, n, v, path)
	case f.shape == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.decodeScalar(f.value, n, v.Elem(), path)
	default:
		d.decodeScalar(f.value, n, v, path)
	}
}

// decodeScalar reads a single value. Only a text field may be given without a value.
func (d *decoder) decodeScalar(value scalar, n *yamltree.Node, v reflect.Value, path string) {
	if _, isText := value.(textValue); isText && n.Kind == yamltree.Null {
		return
	}
	if text, ok := d.expandedText(n, path); ok {
		if err := value.read(text, v); err != nil {
			d.fail(path, err)
		}
	}
}

// decodeList fills the slice v. Where the items are single values, one value without brackets
// counts as a list of one.
func (d *decoder) decodeList(f field, n *yamltree.Node, v reflect.Value, path string) {
	items := []*yamltree.Node{n}
	if f.value == nil || n.Kind != yamltree.Scalar {
		items, _ = d.children(n, yamltree.List, path)
	} else if strings.Contains(n.Text, ",") {
		d.fail(path, errors.New("write several names as a list, such as [a, b]"))
		return
	}
	for i, item := range items {
		if d.stopped() {
			return
		}
		itemPath := indexPath(path, i)
		d.spec.origin.locations[itemPath] = location{line: item.Line}
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if f.value == nil {
			d.decodeMapping(f.fields, item, v.Index(i), itemPath)
		} else {
			d.decodeScalar(f.value, item, v.Index(i), itemPath)
		}
	}
}

// decodeEntries fills the map v, which is expect or controller.options.
func (d *decoder) decodeEntries(f field, n *yamltree.Node, v reflect.Value, path string) {
	children, _ := d.children(n, yamltree.Mapping, path)
	lines := map[string]int{}
	for _, child := range children {
		if d.stopped() {
			return
		}
		name, err := f.entryName(child.Key)
		if err != nil {
			d.errorf(child.Line, "%s: %w", path, err)
			continue
		}
		if first, repeated := lines[name]; repeated {
			d.reportRepeatedKey(child, first)
			continue
		}
		lines[name] = child.Line
		value := reflect.New(v.Type().Elem()).Elem()
		d.spec.origin.locations[join(path, name)] = location{line: child.Line}
		d.decodeScalar(f.value, child, value, join(path, name))
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		v.SetMapIndex(reflect.ValueOf(name).Convert(v.Type().Key()), value)
	}
}
