package aws

import (
	"cmp"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// tagsIn returns the tags that a parameter holds as an object, which is how the kit takes them. It refuses tags that
// are not where, or not of the shape that, the description says, since they would be lost without a word.
func (c *call) tagsIn(param string) (jsonvalue.Object, error) {
	t, given, tags := c.action.resource.Tags, jsonvalue.Get(c.params, param), jsonvalue.Object{}
	if asMap, isMap := given.(jsonvalue.Object); isMap && t.Key == "" {
		tags, given = asMap, nil
	}
	for _, item := range jsonvalue.Items(given) {
		key, isText := jsonvalue.Part(item, t.Key).(string)
		if !isText || t.Key == "" {
			return nil, c.refuse("%s holds %s, which does not fit the key and the value that the description gives its tags", param, jsonvalue.Encode(item))
		}
		tags[key] = jsonvalue.Text(jsonvalue.Part(item, t.Value))
	}
	for _, path := range jsonvalue.Paths(c.paramsWithout(param)) {
		if root := rootOf(path); (root == rootOf(param) || strings.EqualFold(root, "tags")) && c.text(path) != "" {
			return nil, c.refuse("the request has tags in %s, and the description looks for them in %s", path, param)
		}
	}
	return tags, nil
}

// write returns tags as the service shows them.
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
	if c.text(rootOf(param)) == "" {
		delete(c.params, rootOf(param)) // This is how the query protocol sends an empty list.
	}
	if a.Does == tag {
		tags, err := c.tagsIn(param)
		if err := cmp.Or(err, c.checkOnly(param)); err != nil {
			return nil, err
		}
		return c.askAction(tx, jsonvalue.Object{tagsField: tags})
	}
	if err := c.checkOnly(param); err != nil {
		return nil, err
	}
	patch := jsonvalue.Object{}
	for _, key := range jsonvalue.Items(jsonvalue.Get(c.params, param)) {
		patch[jsonvalue.Text(key)] = nil
	}
	return c.askAction(tx, jsonvalue.Object{tagsField: patch})
}
