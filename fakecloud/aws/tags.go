package aws

import (
	"cmp"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// read returns the tags of a request as an object, which is how the kit takes them.
func (t tagShape) read(given any) any {
	if t.Key == "" {
		return given
	}
	tags := jsonvalue.Object{}
	for _, item := range jsonvalue.Items(given) {
		tags[jsonvalue.Text(jsonvalue.Part(item, t.Key))] = jsonvalue.Text(jsonvalue.Part(item, t.Value))
	}
	return tags
}

// write is the reverse of read.
func (t tagShape) write(tags jsonvalue.Object) any {
	if t.Key == "" {
		return tags
	}
	items := []any{}
	for _, key := range sortedKeys(tags) {
		items = append(items, jsonvalue.Object{t.Key: key, t.Value: tags[key]})
	}
	return items
}

// retag adds or removes tags, as a merge patch does.
func (c *call) retag(tx transaction.Tx) (jsonvalue.Object, error) {
	a := c.action
	param := cmp.Or(a.Param, a.resource.Tags.Param)
	if err := c.checkOnly(param); err != nil {
		return nil, err
	}
	given := jsonvalue.Get(c.params, param)
	if given == nil {
		return nil, rejected("the request needs the parameter %s", param)
	}
	if a.Does == tag {
		return c.askAction(tx, jsonvalue.Object{tagsField: a.resource.Tags.read(given)})
	}
	patch := jsonvalue.Object{}
	for _, key := range jsonvalue.Items(given) {
		patch[jsonvalue.Text(key)] = nil
	}
	return c.askAction(tx, jsonvalue.Object{tagsField: patch})
}
