package aws

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

// A placeholder's name is a root. It may go on with a path, if that is one of objectRoots, and may end in a modifier.
var (
	commonRoots   = []string{"account", "region", "now"}
	requestRoots  = []string{"body", "header"}
	pageRoots     = []string{"items", "count", "next", "more", "size"}
	resourceRoots = []string{"id", "uid", "etag", "state", "created", "updated", "expires", "self"}
	// optionalRoots need the resource to have the field of that name.
	optionalRoots = []string{"arn", "url", "tags"}
	objectRoots   = []string{"body", "header", "self", "resource"}
)

var modifiers = map[string]func(any) any{
	"text":    func(value any) any { return jsonvalue.Text(value) },
	"escaped": func(value any) any { return escape(jsonvalue.Text(value)) },
	"tail":    func(value any) any { return path.Base(jsonvalue.Text(value)) },
	"length":  func(value any) any { return len(jsonvalue.Items(value)) },
}

// escape encodes a text as IAM does its policies, by RFC 3986.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// cutModifier splits the modifier off a placeholder's name. It is nil if there is none.
func cutModifier(name string) (rest string, modifier func(any) any) {
	if i := strings.LastIndex(name, "."); i >= 0 && modifiers[name[i+1:]] != nil {
		return name[:i], modifiers[name[i+1:]]
	}
	return name, nil
}

// withModifiers returns a lookup that also knows the modifiers.
func withModifiers(plain template.Lookup) template.Lookup {
	return func(name string) any {
		name, modify := cutModifier(name)
		value := plain(name)
		if modify == nil || value == nil {
			return value
		}
		return modify(value)
	}
}

// roots returns those of the placeholders in a template about one of these resources.
func (r *resource) roots() []string {
	roots := slices.Concat(commonRoots, resourceRoots)
	for i, given := range []bool{r.ARN != "", r.URL != "", r.Tags != nil} {
		if given {
			roots = append(roots, optionalRoots[i])
		}
	}
	for _, l := range r.links {
		roots = append(roots, l.to.Kind)
	}
	return roots
}

// requestValues is the lookup of the placeholders that need no resource.
func (c *call) requestValues(name string) any {
	return withModifiers(func(name string) any {
		switch root, part, _ := strings.Cut(name, "."); root {
		case "account":
			return awswire.Account
		case "region":
			return c.region
		case "now":
			return c.service.spec.Protocol.Time(time.Now())
		case "header":
			if value := c.request.Header.Get(part); value != "" {
				return value
			}
		case "body":
			return jsonvalue.Part(c.params, part)
		}
		return nil
	})(name)
}

// valuesOf returns the lookup of all placeholders about a resource, as the kit shows it.
func (c *call) valuesOf(r *resource, shown jsonvalue.Object) template.Lookup {
	protocol := c.service.spec.Protocol
	fields := jsonvalue.Clone(shown).(jsonvalue.Object)
	maps.DeleteFunc(fields, func(name string, _ any) bool { return strings.HasPrefix(name, ownPrefix) || name == r.StateField })
	values := jsonvalue.Object{
		"id": shown[idField], "self": fields, "resource": fields, "state": r.stateOf(shown),
		"uid": digest(shown[idField], shown[createdField]), "etag": "E" + digest(fields, shown[createdField], shown[deployedField]),
		"created": protocol.Time(timeIn(shown, createdField)), "updated": protocol.Time(timeIn(shown, updatedField)),
	}
	if r.StateField != "" {
		jsonvalue.Set(fields, r.StateField, values["state"])
	}
	if r.Tags != nil {
		values["tags"] = r.Tags.write(shown[tagsField].(jsonvalue.Object))
	}
	if r.SoftDelete != nil {
		values["expires"] = protocol.Time(timeIn(shown, updatedField).Add(r.SoftDelete.Retention))
	}
	for _, l := range r.links {
		if ids := jsonvalue.Items(shown[l.idsField()]); len(ids) > 0 {
			values[l.to.Kind] = ids[0]
		}
	}
	lookup := withModifiers(template.WithValues(values, c.requestValues))
	values["arn"], values["url"] = template.FillText(r.ARN, lookup), template.FillText(r.URL, lookup)
	server := r.serverFields
	if isTombstone(shown) {
		server = slices.Concat(server, r.tombstoneFields)
	}
	for _, f := range server {
		jsonvalue.SetOrDelete(fields, f.path, f.Fill(lookup))
	}
	return lookup
}

// stateOf returns the word for a resource's state. One that is ready seems not to be until its latest change is deployed.
func (r *resource) stateOf(shown jsonvalue.Object) any {
	state, changed := jsonvalue.Get(shown, r.stateField()), timeIn(shown, createdField)
	if shown[deployedField] != nil {
		changed = timeIn(shown, deployedField)
	}
	if state == r.stateWord(fakecloud.Ready) && time.Since(changed) < r.DeploysIn {
		return r.stateWord(fakecloud.Creating)
	}
	return state
}

func (r *resource) stateWord(state fakecloud.State) string {
	return cmp.Or(r.States[state], string(state))
}

func timeIn(shown jsonvalue.Object, field string) time.Time {
	milliseconds, _ := strconv.ParseInt(jsonvalue.Text(shown[field]), 10, 64) // The kit or update has written it.
	return time.UnixMilli(milliseconds)
}

// digest returns 16 letters and digits that depend on some values alone.
func digest(values ...any) string {
	hash := fnv.New64a()
	hash.Write([]byte(jsonvalue.Encode(values)))
	return fmt.Sprintf("%016X", hash.Sum64())
}
