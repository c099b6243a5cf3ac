package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault"
)

// opPatterns lists every pattern that matches some call.
func opPatterns() []history.Op {
	patterns := history.Ops()
	for _, op := range history.Ops() {
		api, verb, _ := strings.Cut(string(op), ".")
		for _, pattern := range []history.Op{history.Op(api + ".*"), history.Op("*." + verb)} {
			if !slices.Contains(patterns, pattern) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return append(patterns, "*", "*.*")
}

// checkFault validates each field of f on its own and, if all are valid, their combination.
func (v validator) checkFault(f Fault, path string) {
	fieldsValid := !v.failed[path]
	var given []string
	for _, field := range faultFields {
		value := reflect.ValueOf(f).Field(field.index)
		fieldPath := join(path, field.name)
		_, written := v.written[fieldPath]
		absent := !written && value.IsZero()
		if absent || v.failed[fieldPath] {
			continue
		}
		given = append(given, field.name)
		if err := field.value.check(reflect.Indirect(value)); err != nil {
			fieldsValid = false
			v.report(fieldPath, err)
		}
	}
	kind := fault.Lookup(string(f.Kind))
	if f.Action != "" && f.Op == "" && kind != nil && kind.Takes("action") {
		f.Op = calls.Pattern(f.Op, f.Action)
		given = append(given, "op")
	}
	switch {
	case !fieldsValid:
		// An error was reported already, and comparing invalid fields would only add noise.
	case kind == nil:
		v.report(path, errors.New("a fault needs a kind, such as crash or error"))
	default:
		c := faultCheck{validator: v, Fault: f, descriptor: kind, path: path, given: given}
		if c.fitsKind() && c.fitsTrigger() {
			c.checkValues()
		}
	}
}

// A faultCheck validates that the fields of one fault fit together.
type faultCheck struct {
	validator
	Fault
	descriptor *fault.Kind
	path       string
	// given lists the names of the fields that the fault sets.
	given []string
}

func (c faultCheck) has(name string) bool { return slices.Contains(c.given, name) }

// require reports an error at the named field, or at the fault if name is
// empty, unless ok. It returns ok.
func (c faultCheck) require(ok bool, name, format string, args ...any) bool {
	if !ok {
		c.report(strings.TrimSuffix(join(c.path, name), "."), fmt.Errorf(format, args...))
	}
	return ok
}

// fitsKind reports each field that the kind does not take or lacks, and returns true if there
// is none.
func (c faultCheck) fitsKind() bool {
	ok := true
	for _, name := range c.given {
		ok = c.require(c.descriptor.Takes(name), name, "does not apply to a fault of kind %s", c.Kind) && ok
	}
	for _, name := range c.descriptor.Needs() {
		ok = c.require(c.has(name), "", "a fault of kind %s needs %q", c.Kind, name) && ok
	}
	return ok
}

// fitsTrigger reports the fields that do not go with the fault's trigger, "op" or "at". It
// returns false only if the trigger itself is missing or given in both ways.
func (c faultCheck) fitsTrigger() bool {
	hasOp, hasAt := c.has("op"), c.has("at")
	if c.descriptor.Trigger == fault.CallOrMoment && hasOp == hasAt {
		return c.require(false, "", `a fault of kind %s needs exactly one of "op" (a call) and "at" (a moment)`, c.Kind)
	}
	for _, name := range []string{"when", "sets", "nth"} {
		c.require(hasOp || !c.has(name), name, `applies only with "op", not with "at"`)
	}
	c.require(hasAt || !c.has("every"), "every", `applies only with "at", not with "op"`)
	c.require(hasOp || c.descriptor.Scope == fault.OnObject || !c.has("object"), "object", `applies to a fault of kind %s only with "op"`, c.Kind)
	return true
}

// checkValues reports values that are valid on their own but make no sense for this fault.
func (c faultCheck) checkValues() {
	if c.descriptor.Validate != nil {
		for _, problem := range c.descriptor.Validate(c.givenAsText()) {
			c.require(false, problem.Field, "%s", problem.Message)
		}
	}
	if c.has("sets") && c.has("op") {
		writes := []history.Op{history.KubeCreate, history.KubeUpdate, history.KubePatch, history.KubeStatus, history.KubeDelete}
		c.require(slices.ContainsFunc(writes, c.Op.Matches), "sets",
			"needs an op that can match a write to the API server, not %s", c.Op)
	}
	if c.has("action") {
		isCloudCall := func(op history.Op) bool { return op.IsCloud() && c.Op.Matches(op) }
		c.require(slices.ContainsFunc(history.Ops(), isCloudCall), "action", "needs an op that can match a call to the cloud, not %s", c.Op)
	}
	// A file cannot give these fields their zero value, because in a Fault that means "left out".
	c.require(!c.has("for") || c.For.Max > 0, "for", "must be longer than 0s")
	c.require(!c.has("by") || c.By.Min != 0 || c.By.Max != 0, "by", "cannot be 0s")
	c.require(!c.has("sets") || c.Sets != "", "sets", "cannot be empty")
	c.require(!c.has("action") || c.Action != "", "action", "cannot be empty")
}

// givenAsText returns the value of each field that the fault sets, by the field's name.
func (c faultCheck) givenAsText() map[string]string {
	texts := map[string]string{}
	for _, name := range c.given {
		field, _ := faultFields.find(name)
		texts[name] = fmt.Sprint(reflect.Indirect(reflect.ValueOf(c.Fault).Field(field.index)))
	}
	return texts
}
