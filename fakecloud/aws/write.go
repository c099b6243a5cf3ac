package aws

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// givenFields returns the part of the request that holds the fields of the resource.
func (c *call) givenFields() jsonvalue.Object {
	fields, _ := jsonvalue.Part(c.params, c.action.Param).(jsonvalue.Object)
	return fields
}

// fieldsToStore returns what a create or a plain update gives the kit.
func (c *call) fieldsToStore(tx transaction.Tx) (jsonvalue.Object, error) {
	a, r := c.action, c.action.resource
	others := append([]string{r.Token}, a.IgnoredParams...)
	if a.Does == update {
		others = append(others, a.IDParam)
	} else if r.Tags != nil {
		others = append(others, rootOf(r.Tags.Param))
	}
	fields := c.paramsWithout(others...)
	if a.Param != "" {
		if err := c.checkOnly(a.Param, others...); err != nil {
			return nil, err
		}
		fields = jsonvalue.Object{}
		maps.Copy(fields, c.givenFields())
	}
	return fields, c.addLinks(tx, fields)
}

func (c *call) paramsWithout(paths ...string) jsonvalue.Object {
	left := jsonvalue.Clone(c.params).(jsonvalue.Object)
	for _, path := range paths {
		jsonvalue.Delete(left, path)
	}
	return left
}

// checkOnly refuses a request that has more than a parameter, some others and those that its action covers.
func (c *call) checkOnly(param string, others ...string) error {
	if left := jsonvalue.Paths(c.paramsWithout(slices.Concat([]string{param}, others, c.action.usedParams())...)); len(left) > 0 {
		return c.refuse("the description has no use for the parameter %s there", left[0])
	}
	return nil
}

// addLinks checks that the resources which some fields name exist, and adds their IDs to those fields.
func (c *call) addLinks(tx transaction.Tx, fields jsonvalue.Object) error {
	for _, l := range c.action.resource.links {
		given, ids := jsonvalue.Get(fields, l.path), []any{}
		for _, item := range jsonvalue.Items(given) {
			k := c.keyOf(tx, l.to, jsonvalue.Text(item))
			if k.ID == "" || l.to.isBuiltIn(k.ID) {
				continue
			}
			if _, err := c.findWritable(tx, k); err != nil {
				return err
			}
			ids = append(ids, k.ID)
		}
		if given != nil {
			fields[l.idsField()] = ids
		}
	}
	return nil
}

// findWritable returns a resource as it truly is, if writes can name it.
func (c *call) findWritable(tx transaction.Tx, k fakecloud.Key) (jsonvalue.Object, error) {
	shown, err := c.readTruth(tx, k)
	_, isKnown := tx.Find(k)
	switch {
	case err != nil:
		return nil, err
	case isTombstone(shown):
		return nil, &fakecloud.Error{Code: fakecloud.SoftDeleted, Key: k}
	case !isKnown:
		return nil, notFound(k)
	}
	return shown, nil
}

func isTombstone(shown jsonvalue.Object) bool { return shown[phaseField] != nil }

// checkConditions refuses a write to a resource that is not as the action requires.
func (c *call) checkConditions(tx transaction.Tx, shown jsonvalue.Object) error {
	values := c.valuesOf(c.action.resource, shown)
	for _, cond := range c.action.Requires {
		value, other := template.FillText(cond.Value, values), template.FillText(cond.Is+cond.IsNot, values)
		if (value == other) != (cond.Is != "") {
			answer, _ := parseError(cond.Error, invalid) // Compiling has checked it.
			answer.Message = fmt.Sprintf("%s is not possible for the %s %s while %s is %q.", c.action.name, c.key.Kind, c.key.ID, strings.Trim(cond.Value, "{}"), value)
			tx.Note(answer.Code)
			return answer
		}
	}
	return nil
}

func (c *call) create(tx transaction.Tx) (jsonvalue.Object, error) {
	r := c.action.resource
	fields, err := c.fieldsToStore(tx)
	if err != nil {
		return nil, err
	}
	if r.Unique != "" && jsonvalue.Get(fields, r.Unique) == nil {
		return nil, c.refuse("the request has no %s, which the description says is unique", r.Unique)
	}
	if r.ID != "" {
		existing, err := c.checkID(tx, fields)
		if existing != nil || err != nil {
			return existing, err
		}
		fields[idField] = c.key.ID
	}
	if r.Tags != nil {
		fields[tagsField], err = c.tagsIn(r.Tags.Param)
		if err != nil {
			return nil, err
		}
	}
	return c.askAction(tx, fields)
}

// checkID is for a create whose caller has chosen the ID. It returns the resource that has that ID, if the create
// only repeats an earlier one. The cloud itself refuses any other second use of an ID.
func (c *call) checkID(tx transaction.Tx, fields jsonvalue.Object) (existing jsonvalue.Object, err error) {
	r := c.action.resource
	if _, exists := tx.Peek(c.key); !exists {
		return nil, c.checkUnique(tx, fields)
	}
	existing, err = c.readTruth(tx, c.key)
	if fakecloud.CodeOf(err) == fakecloud.NotFound {
		return nil, c.refuse("a %s %s exists in another region, and one ID in two regions is not modelled", r.Kind, c.key.ID)
	}
	differs := func(path string) bool {
		return jsonvalue.Text(jsonvalue.Get(fields, path)) != jsonvalue.Text(jsonvalue.Get(existing, path))
	}
	if err != nil || !r.Idempotent || slices.ContainsFunc(jsonvalue.Paths(fields), differs) {
		return nil, err
	}
	return existing, nil
}

// checkUnique refuses a new ID whose unique field is taken. The kit does that only where the cloud draws the IDs.
func (c *call) checkUnique(tx transaction.Tx, fields jsonvalue.Object) error {
	unique := c.action.resource.Unique
	if unique == "" {
		return nil
	}
	for _, other := range tx.All(c.key.Kind) {
		shown, err := c.readTruth(tx, other.Key)
		if err == nil && jsonvalue.Text(jsonvalue.Get(shown, unique)) == jsonvalue.Text(jsonvalue.Get(fields, unique)) {
			return &fakecloud.Error{Code: fakecloud.AlreadyExists, Key: other.Key}
		}
	}
	return nil
}

func (c *call) update(tx transaction.Tx) (jsonvalue.Object, error) {
	fields, err := c.fieldsToStore(tx)
	if err != nil {
		return nil, err
	}
	if c.action.resource.DeploysIn > 0 {
		fields[deployedField] = time.Now().UnixMilli()
	}
	if c.action.Whole {
		current, _ := tx.Peek(c.key)
		fields[tagsField] = current.Tags
	}
	return c.askAction(tx, fields)
}

// remove deletes the resource. It returns what is left of it or, if nothing is, its last state as one that is being deleted.
func (c *call) remove(tx transaction.Tx) (jsonvalue.Object, error) {
	r := c.action.resource
	last, err := c.askAction(tx, c.params)
	if err != nil {
		return nil, err
	}
	if left, err := c.readTruth(tx, c.key); err == nil {
		return left, nil
	}
	last[r.stateField()] = r.stateWord(fakecloud.Deleting)
	return last, nil
}

// restore brings a tombstone back, and then applies the action's changes. A resource that exists only gets those.
func (c *call) restore(tx transaction.Tx) (jsonvalue.Object, error) {
	if shown, err := c.readTruth(tx, c.key); err == nil {
		if err := c.checkConditions(tx, shown); err != nil {
			return nil, err
		}
	}
	if _, exists := tx.Peek(c.key); !exists {
		if _, err := c.ask(tx, c.service.kitRoute(c.action.resource, http.MethodPost, recoverStep, true), c.key.ID, nil); err != nil {
			return nil, err
		}
	}
	return c.askAction(tx, c.params)
}
