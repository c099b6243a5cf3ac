package scenarios

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/history"
)

// A kindRule says which fields a kind of fault takes.
type kindRule struct {
	kind FaultKind
	// needs lists the required fields. A kind that needs neither op nor at takes exactly one of them.
	needs []string
	// may lists its fields besides those that it needs and those that any kind takes.
	may []string
	// victim is set when the fault acts on one object. Such a fault takes "object" with "at" too,
	// and not only with "op".
	victim bool
}

var kindRules = []kindRule{
	{kind: Crash, may: eitherTrigger()},
	{kind: Error, needs: []string{"op"}, may: callFilters("definite")},
	{kind: LoseReply, needs: []string{"op"}, may: callFilters()},
	{kind: Delay, needs: []string{"op", "for"}, may: callFilters("when")},
	{kind: Conflict, needs: []string{"op"}, may: callFilters()},
	{kind: Outage, needs: []string{"at", "for"}, may: []string{"op", "every"}},
	{kind: Stop, may: eitherTrigger("for")},
	{kind: Pause, needs: []string{"for"}, may: eitherTrigger()},
	{kind: ClockStep, needs: []string{"by"}, may: eitherTrigger()},
	{kind: WatchBreak, may: eitherTrigger("expire")},
	{kind: Drift, may: eitherTrigger(), victim: true},
	{kind: Vanish, may: eitherTrigger(), victim: true},
	{kind: Edit, may: eitherTrigger(), victim: true},
	{kind: Delete, may: eitherTrigger(), victim: true},
	{kind: Rewrite, may: eitherTrigger("annotation", "value"), victim: true},
	{kind: Restore, may: eitherTrigger("status", "age", "for")},
	{kind: ClearHalt, needs: []string{"at"}, may: []string{"every", "object", "careless"}, victim: true},
}

// callFilters returns more, plus the fields that narrow down which calls a fault matches.
func callFilters(more ...string) []string { return append(more, "sets", "object", "nth") }

// eitherTrigger returns more, plus the fields of a fault that can fire on a call or at a time.
func eitherTrigger(more ...string) []string {
	return callFilters(append(more, "op", "when", "at", "every")...)
}

func (r kindRule) takes(name string) bool {
	return name == "kind" || name == "probability" || name == "times" ||
		slices.Contains(r.needs, name) || slices.Contains(r.may, name)
}

func faultKinds() []FaultKind {
	kinds := make([]FaultKind, len(kindRules))
	for i, r := range kindRules {
		kinds[i] = r.kind
	}
	return kinds
}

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
	i := slices.Index(faultKinds(), f.Kind)
	switch {
	case !fieldsValid:
		// An error was reported already, and comparing invalid fields would only add noise.
	case i < 0:
		v.report(path, errors.New("a fault needs a kind, such as crash or error"))
	default:
		c := faultCheck{validator: v, Fault: f, rule: kindRules[i], path: path, given: given}
		if c.fitsKind() && c.fitsTrigger() {
			c.checkValues()
		}
	}
}

// A faultCheck validates that the fields of one fault fit together.
type faultCheck struct {
	validator
	Fault
	rule kindRule
	path string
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
		ok = c.require(c.rule.takes(name), name, "does not apply to a fault of kind %s", c.Kind) && ok
	}
	for _, name := range c.rule.needs {
		ok = c.require(c.has(name), "", "a fault of kind %s needs %q", c.Kind, name) && ok
	}
	return ok
}

// fitsTrigger reports the fields that do not go with the fault's trigger, "op" or "at". It
// returns false only if the trigger itself is missing or given in both ways.
func (c faultCheck) fitsTrigger() bool {
	hasOp, hasAt := c.has("op"), c.has("at")
	if c.Kind != Outage && hasOp == hasAt {
		return c.require(false, "", `a fault of kind %s needs exactly one of "op" (a call) and "at" (a moment)`, c.Kind)
	}
	for _, name := range []string{"when", "sets", "nth"} {
		c.require(hasOp || !c.has(name), name, `applies only with "op", not with "at"`)
	}
	c.require(hasAt || !c.has("every"), "every", `applies only with "at", not with "op"`)
	c.require(hasOp || c.rule.victim || !c.has("object"), "object", `applies to a fault of kind %s only with "op"`, c.Kind)
	return true
}

// checkValues reports values that are valid on their own but make no sense for this fault.
func (c faultCheck) checkValues() {
	changes := []history.Op{history.KubeUpdate, history.KubePatch, history.KubeStatus, history.KubeDelete}
	if c.Kind == Conflict {
		c.require(slices.ContainsFunc(changes, c.Op.Matches), "op",
			"a conflict strikes kube.update, kube.patch, kube.status or kube.delete, not %s", c.Op)
	}
	if c.has("sets") && c.has("op") {
		c.require(slices.ContainsFunc(append(changes, history.KubeCreate), c.Op.Matches), "sets",
			"needs an op that can match a write to the API server, not %s", c.Op)
	}
	if c.Kind == Restore {
		late := c.Status == StatusLate
		c.require(c.has("for") || !late, "", `a restore with "status: late" needs "for"`)
		c.require(late || !c.has("for"), "for", `applies to a restore only with "status: late"`)
	}
	// A file cannot give these fields their zero value, because in a Fault that means "left out".
	c.require(!c.has("for") || c.For.Max > 0, "for", "must be longer than 0s")
	c.require(!c.has("by") || c.By.Min != 0 || c.By.Max != 0, "by", "cannot be 0s")
	c.require(!c.has("sets") || c.Sets != "", "sets", "cannot be empty")
}
