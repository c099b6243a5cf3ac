package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/soaksim/soaksim/scenarios/internal/yamltree"
)

// A decoder makes the Spec of one run.
type decoder struct {
	*reader
	scope  *scope
	spec   Spec
	failed map[string]bool
}

// decode reads and validates the run that root describes, once the keys that
// are not a Spec's have been taken out of it.
func (r *reader) decode(root *yamltree.Node, params *scope) Spec {
	d := decoder{reader: r, scope: params, spec: New(""), failed: map[string]bool{}}
	d.spec.origin = &origin{file: r.file, places: map[string]place{"": {line: root.Line}}}
	d.params()
	d.profile(root.Get("cloud").Get("profile"))
	d.mapping(specFields, root, reflect.ValueOf(&d.spec).Elem(), "")
	if !r.stopped() {
		validator{spec: d.spec, errs: r.errs, written: d.spec.origin.places, failed: d.failed}.run()
	}
	if d.spec.Swarm && root.Get("faults") == nil {
		d.spec.Faults = SwarmFaults()
	}
	return d.spec
}

func (d *decoder) params() {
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
		d.spend(max(b.line, 1), textWeight(b.text)+len(text)/textUnit)
		d.spec.Params[name] = text
	}
}

func (d *decoder) profile(n *yamltree.Node) {
	if n == nil {
		return
	}
	const path = "cloud.profile"
	if name, ok := d.text(n, path); ok {
		cloud, err := Profile(name)
		if err != nil {
			d.fail(path, err)
			return
		}
		d.spec.Cloud = cloud
	}
}

func (d *decoder) fail(path string, err error) {
	d.errs.add(d.spec.Errorf(path, "%s: %w", path, err))
	d.taint(path)
}

func (d *decoder) taint(path string) {
	for ; path != ""; path = parentOf(path) {
		d.failed[path] = true
	}
}

// text returns a single value with its params filled in.
func (d *decoder) text(n *yamltree.Node, path string) (string, bool) {
	if d.stopped() {
		return "", false
	}
	d.spec.origin.places[path] = place{line: n.Line}
	text, err := n.Text, error(nil)
	switch {
	case n.Kind == yamltree.Null:
		err = errors.New("has no value")
	case n.Kind != yamltree.Scalar:
		err = fmt.Errorf("needs a single value, not %s", n.Kind)
	case strings.Contains(text, "${"):
		if text, err = d.scope.expand(text); err == nil {
			d.spec.origin.places[path] = place{line: n.Line, note: d.scope.note(n.Text)}
		}
		d.spend(n.Line, len(text)/textUnit)
	}
	if err != nil {
		d.fail(path, err)
	}
	return text, err == nil
}

func (d *decoder) mapping(fs fields, n *yamltree.Node, v reflect.Value, path string) {
	valid := fs.names()
	if path == "cloud" {
		valid = append(valid, "profile")
	}
	members, ok := d.members(n, path, valid)
	if !ok {
		d.taint(path)
	}
	for _, member := range members {
		if f, found := fs.find(member.Key); found {
			d.field(f, member, v.Field(f.index), join(path, f.name))
		}
	}
}

func (d *decoder) field(f field, n *yamltree.Node, v reflect.Value, path string) {
	d.spec.origin.places[path] = place{line: n.Line}
	switch {
	case f.shape == reflect.Slice:
		d.list(f, n, v, path)
	case f.shape == reflect.Map:
		d.entries(f, n, v, path)
	case f.value == nil:
		d.mapping(f.fields, n, v, path)
	case f.shape == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.scalar(f.value, n, v.Elem(), path)
	default:
		d.scalar(f.value, n, v, path)
	}
}

func (d *decoder) scalar(value scalar, n *yamltree.Node, v reflect.Value, path string) {
	if _, isText := value.(textValue); isText && n.Kind == yamltree.Null {
		return
	}
	if text, ok := d.text(n, path); ok {
		if err := value.read(text, v); err != nil {
			d.fail(path, err)
		}
	}
}

func (d *decoder) list(f field, n *yamltree.Node, v reflect.Value, path string) {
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
		at := indexed(path, i)
		d.spec.origin.places[at] = place{line: item.Line}
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if f.value == nil {
			d.mapping(f.fields, item, v.Index(i), at)
		} else {
			d.scalar(f.value, item, v.Index(i), at)
		}
	}
}

func (d *decoder) entries(f field, n *yamltree.Node, v reflect.Value, path string) {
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
			d.repeated(child, first)
			continue
		}
		lines[name] = child.Line
		value := reflect.New(v.Type().Elem()).Elem()
		d.spec.origin.places[join(path, name)] = place{line: child.Line}
		d.scalar(f.value, child, value, join(path, name))
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		v.SetMapIndex(reflect.ValueOf(name).Convert(v.Type().Key()), value)
	}
}
