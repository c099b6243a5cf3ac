package aws

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/cloud/httpapi"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// locate finds the text by which the request names its resource, and its token.
func (c *call) locate() (err error) {
	a, r := c.action, c.action.resource
	if r == nil {
		return nil
	}
	c.key.Kind = r.Kind
	pattern := r.ID
	switch {
	case a.Does == list:
		return nil
	case a.Does == create:
		c.token = c.text(r.Token)
		if r.Token != "" && c.token == "" {
			httpapi.Warn(c.request.Context(), a.name+" has no "+r.Token+", which the description gives as its token: if that is misspelt, a repeated create seems to leak")
		}
	case a.IDParam != "":
		pattern = "{body." + a.IDParam + "}"
	}
	c.key.ID = template.FillText(pattern, func(name string) any {
		path, isParam := strings.CutPrefix(name, "body.")
		value := c.requestValues(name)
		if isParam && value == nil {
			value = jsonvalue.Get(r.defaults, path)
		}
		// SDKs do not send a request that lacks a required parameter, but they may send an empty one.
		if value == nil {
			err = c.refuse("the request has no %s, by which the description finds its %s; it has %v", path, r.Kind, sortedKeys(c.params))
		} else if value == "" && err == nil {
			err = emptyParam(path)
		}
		return value
	})
	if err == nil && r.isBuiltIn(r.idIn(c.key.ID, c.region)) {
		return c.refuse("%s is AWS's own, and can only be referred to", c.key.ID)
	}
	return err
}

// resolve returns the key of the resource that the request is for, given the text by which it names that.
func (c *call) resolve(tx transaction.Tx, text string) fakecloud.Key {
	a := c.action
	if via := c.service.resourceOf(a.Via); via != nil {
		other, _ := tx.Peek(c.keyOf(tx, via, text))
		for _, k := range via.linkedFrom(other) {
			if k.Kind == a.resource.Kind {
				return k
			}
		}
	}
	return c.keyOf(tx, a.resource, text)
}

// keyOf returns the key of the resource that has a text as its ID, its ARN or its URL.
func (c *call) keyOf(tx transaction.Tx, r *resource, text string) fakecloud.Key {
	if !slices.ContainsFunc(r.forms, func(f form) bool { return !f.isReversible() && f.MatchString(text) }) {
		return r.key(r.idIn(text, c.region))
	}
	for _, candidate := range slices.Concat(tx.All(r.Kind), tx.Tombstones(r.Kind)) {
		if shown, err := c.readTruth(tx, candidate.Key); err == nil {
			if values := c.valuesOf(r, shown); values("arn") == text || values("url") == text {
				return candidate.Key
			}
		}
	}
	return r.key(text)
}

// isReversible reports whether the ID can be read off the form. With any other part that varies, such as {uid}, it could
// be cut at the wrong place, and the ARN of a resource that is gone would find its successor.
func (f form) isReversible() bool {
	return !slices.ContainsFunc(f.names, func(name string) bool { return name != "id" && name != "region" }) && slices.Contains(f.names, "id")
}

// idIn returns the ID in a reversible ARN or URL of one of these resources in a region, and any other text as it is.
func (r *resource) idIn(text, region string) string {
	for _, f := range r.forms {
		groups := f.FindStringSubmatch(text)
		if i := slices.Index(f.names, "region"); groups != nil && f.isReversible() && (i < 0 || groups[i+1] == region) {
			return groups[slices.Index(f.names, "id")+1]
		}
	}
	return text
}

func (r *resource) isBuiltIn(id string) bool {
	return r.BuiltIn != "" && strings.HasPrefix(id, r.BuiltIn)
}
