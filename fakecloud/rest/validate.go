package rest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// The values of each sort of keyword.
var (
	verbs          = yamlstruct.Words(Create, Get, List, Update, Delete)
	updateModes    = yamlstruct.Words(Merge, Overwrite, Replace)
	normalizations = yamlstruct.Words(Lowercase, Uppercase, Trimmed, Sorted)
	idFormats      = yamlstruct.Words(fakecloud.TextIDs, fakecloud.IntegerIDs, fakecloud.UUIDs)
	states         = yamlstruct.Words(fakecloud.Creating, fakecloud.Ready, fakecloud.Deleting, fakecloud.Failed, fakecloud.Deleted)
)

// checkKeyword notes a mistake unless a keyword is left out or valid.
func checkKeyword[T ~string](c *compiler, value T, valid []string, at place) {
	if value != "" {
		c.requireOneOf(string(value), valid, at, "value")
	}
}

func (c *compiler) checkAPI() {
	a, top := c.api, place{}
	c.require(len(a.Hosts) > 0 && len(a.Collections) > 0, top, "it needs Hosts and Collections")
	c.require(countGiven(a.TokenHeader, a.TokenField, a.TokenParam) <= 1, top.field("TokenHeader"), "it may have only one of TokenHeader, TokenField and TokenParam")
	for i, host := range a.Hosts {
		c.require(host != "" && !strings.ContainsAny(host, ":/*"), top.field("Hosts").item(i),
			"the host %q must be a name alone, with no scheme, port, path or wildcard", host)
	}
	c.require(a.BasePath == "" || (a.BasePath[0] == '/' && !strings.ContainsAny(a.BasePath, " ?")), top.field("BasePath"),
		"BasePath must be a path such as /v1, not %q", a.BasePath)
	for i, scope := range a.Scopes {
		c.require(scope != "" && !strings.ContainsAny(scope, "{}. ") && !slices.Contains(reservedNames, scope), top.field("Scopes").item(i),
			"%q cannot be the name of a scope", scope)
	}
}

func countGiven(texts ...string) int {
	return len(slices.DeleteFunc(texts, func(text string) bool { return text == "" }))
}

// checkPath returns the first mistake in the path of a parsed route.
func (c *compiler) checkPath(r *route, text string) error {
	if host := hostOf(strings.Fields(text)[1]); host != "" && !c.api.Serves(host) {
		return fmt.Errorf("%s is not one of the Hosts", host)
	}
	for _, name := range r.placeholders() {
		isOtherKind := c.collections[name] != nil && c.collections[name] != r.collection
		if !isOtherKind && !c.isScope(name) {
			return fmt.Errorf("{%s} is neither {id} nor the kind of another collection, nor one of the Scopes; write * for a segment that does not matter", name)
		}
		if isOtherKind {
			if err := c.collections[name].checkNamesFullID(r); err != nil {
				return err
			}
		}
	}
	switch hasID := r.has("id"); {
	case r.task == taskHandler || r.task == taskFixed:
	case hasID && r.verb == List:
		return errors.New("the path of a list has no {id}")
	case !hasID && r.verb != List && r.task != taskCreate:
		return errors.New("the path needs an {id}")
	}
	if r.collection != nil && (r.has("id") || r.task == taskCreate) {
		return r.collection.checkNamesFullID(r)
	}
	return nil
}

// checkNamesFullID returns an error if a route that names one of the collection's resources lacks a part of its FullID.
func (c *collection) checkNamesFullID(r *route) error {
	for _, name := range c.fullIDNames {
		if name != "id" && !r.has(name) {
			return fmt.Errorf("the FullID of %s needs {%s}, which this path lacks", c.Kind, name)
		}
	}
	return nil
}

// checkCollection checks that the fields of a collection fit together.
func (c *compiler) checkCollection(col *collection, at place) {
	c.require(col.TagParam == "" || col.TagsField != "", at.field("TagParam"), "TagParam needs a TagsField")
	c.require(len(col.States) == 0 || col.StateField != "", at.field("States"), "a StateField is needed to show its States")
	c.require(col.List != "" || (col.TagParam == "" && len(col.Filters) == 0), at.field("Filters"), "TagParam and Filters need a List route")
	isPlain := !col.isServerField(col.DriftField) && col.DriftField != col.TagsField && (!c.strict || !strings.Contains(col.DriftField, "."))
	c.require(col.DriftField == "" || isPlain, at.field("DriftField"), "the DriftField %q must be a plain field that callers set", col.DriftField)
	c.require(!c.strict || !strings.Contains(col.TagsField, "."), at.field("TagsField"), "the TagsField must be at the top level")
	for _, state := range slices.Sorted(maps.Keys(col.States)) {
		c.requireOneOf(string(state), states, at.field("States").entry(string(state)), "state")
	}
	checkKeyword(c, col.UpdateMode, updateModes, at.field("UpdateMode"))
	checkKeyword(c, col.PutMode, updateModes, at.field("PutMode"))
	checkKeyword(c, col.IDs, idFormats, at.field("IDs"))
	for _, path := range slices.Sorted(maps.Keys(col.Normalize)) {
		c.requireOneOf(string(col.Normalize[path]), normalizations, at.field("Normalize").entry(path), "value")
	}
	for _, path := range slices.Sorted(maps.Keys(col.References)) {
		if kind := col.References[path]; c.collections[kind] == nil {
			c.requireOneOf(kind, slices.Sorted(maps.Keys(c.collections)), at.field("References").entry(path), "kind")
		}
	}
	for _, name := range col.UniqueWithin {
		c.requireOneOf(name, slices.Concat(col.parents, c.api.Scopes), at.field("UniqueWithin"), "parent or scope")
	}
	c.require(len(col.UniqueWithin) == 0 || !col.callerChoosesIDs(), at.field("UniqueWithin"), "callers choose the IDs, so give a FullID in place of UniqueWithin")
	c.require(col.FullID == "" || (col.callerChoosesIDs() && slices.Contains(col.fullIDNames, "id")), at.field("FullID"),
		"a FullID needs an {id}, and IDs that callers choose")
	c.require(!col.DeletedWithParent || len(col.parents) > 0, at.field("DeletedWithParent"), "DeletedWithParent needs a parent, in a path or in References")
	c.require(col.SoftDelete == nil || col.SoftDelete.Retention >= 0, at.field("SoftDelete"), "the Retention cannot be negative")
	c.checkPolled(col, at)
}

// checkParents refuses a route that names a parent or a scope which no create does, because it could never find
// a resource that one has made. routes are one collection's.
func (c *compiler) checkParents(col *collection, routes []*route) {
	given := slices.Collect(maps.Values(col.References))
	creates := false
	for _, r := range routes {
		if r.task == taskCreate || r.task == taskPut {
			creates = true
			given = append(given, r.placeholders()...)
		}
	}
	for _, r := range routes {
		for _, name := range r.placeholders() {
			ok := !creates || r.task == taskHandler || r.task == taskFixed || slices.Contains(given, name)
			c.require(ok, r.at, "%s names the parent {%s}, and Create does not", r.at.key, name)
		}
	}
}
