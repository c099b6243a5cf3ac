package aws

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/mistake"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
	"github.com/soaksim/soaksim/internal/text/suggest"
)

// plainName matches the names of services, kinds and actions.
var plainName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

// A compiler makes a Service of a description. It notes each mistake and goes on, so that one pass finds many. Where
// its methods take at, that is the path of a value in the file.
type compiler struct {
	Service
	mistakes []mistake.Mistake
}

func compile(d description) (Service, []mistake.Mistake) {
	d.Service = strings.ToLower(d.Service) // SDKs sign in lower case.
	c := &compiler{Service: Service{spec: d, handlers: builtInHandlers}}
	c.require(plainName.MatchString(d.Service), "service", "it needs as its service the name for which SDKs sign, such as sns, and %q is not one", d.Service)
	c.require(d.Protocol != "", "protocol", "it needs a protocol")
	c.require(len(d.Resources)+len(d.Actions) > 0, "resources", "it needs resources")
	c.checkErrors(d.Errors, "errors")
	c.checkTagsAndPaging(d.Tags, d.Paging, "")
	for i, spec := range d.Resources {
		c.require(plainName.MatchString(spec.Kind) && c.resourceOf(spec.Kind) == nil, resourceAt(i)+".kind", "resource %d needs a kind of its own, and %q is not one", i+1, spec.Kind)
		c.resources = append(c.resources, &resource{resourceSpec: spec, kitPath: fmt.Sprintf("/%d", i)})
	}
	if len(c.mistakes) > 0 {
		return c.Service, c.mistakes
	}
	for i, r := range c.resources {
		c.compileResource(r, resourceAt(i))
	}
	for i, r := range c.resources {
		c.compileActions(r, r.Actions, resourceAt(i)+".actions")
	}
	c.compileActions(nil, d.Actions, "actions")
	if len(c.mistakes) == 0 && len(c.resources) > 0 {
		c.compileKit()
	}
	return c.Service, c.mistakes
}

func resourceAt(i int) string { return fmt.Sprintf("resources[%d]", i) }

// require notes a mistake unless ok, and returns ok.
func (c *compiler) require(ok bool, at, format string, args ...any) bool {
	if !ok && len(c.mistakes) < mistake.Limit {
		c.mistakes = append(c.mistakes, mistake.Mistake{Path: strings.ToLower(at), Message: fmt.Sprintf(format, args...)})
	}
	return ok
}

// requireOneOf notes a mistake unless a name is valid, and suggests the nearest that is.
func (c *compiler) requireOneOf(name string, valid []string, at, what string) bool {
	if slices.Contains(valid, name) {
		return true
	}
	return len(c.mistakes) < mistake.Limit && c.require(false, at, "there is no %s %q; did you mean %q?", what, name, suggest.Nearest(name, valid))
}

func (c *compiler) checkTagsAndPaging(tags *tagShape, p *paging, prefix string) {
	c.require(tags == nil || (tags.Param != "" && (tags.Key == "") == (tags.Value == "")), prefix+"tags", "tags needs a param, and either both of key and value or neither")
	c.require(p == nil || p.Param != "", prefix+"paging", "paging needs a param")
}

func (c *compiler) compileResource(r *resource, at string) {
	c.checkErrors(r.Errors, at+".errors")
	c.checkTagsAndPaging(r.Tags, r.Paging, at+".")
	r.Tags, r.Paging = cmp.Or(r.Tags, c.spec.Tags), cmp.Or(r.Paging, c.spec.Paging)
	c.require(len(r.Actions) > 0, at, "the %s needs actions", r.Kind)
	c.require(r.ID == "" || (r.IDs == "" && r.IDPrefix == ""), at+".id", "callers choose this id, so there is no use for ids or idPrefix")
	c.require(r.ID == "" || len(paramsIn(template.OfText(r.ID))) > 0, at+".id", "the id must be made of a create's parameters, as in {body.Name}; without an id, the cloud draws one")
	c.require(!r.Idempotent || r.ID != "", at+".idempotent", "idempotent needs an id that callers choose; else give a token")
	c.require(r.DeploysIn == 0 || r.States[fakecloud.Creating] != "", at+".deploysIn", "deploysIn needs states, with a word for creating")
	c.checkPlaceholders(template.OfText(r.ID), []string{"account", "region", "body"}, at+".id")
	c.compileLinks(r, r.References, at+".references", true)
	c.compileLinks(r, r.Uses, at+".uses", false)
	c.compileForm(r, r.ARN, at+".arn")
	c.compileForm(r, r.URL, at+".url")

	defaults, _ := jsonvalue.Decode(withAccount(cmp.Or(r.Defaults, "{}")))
	r.defaults, _ = defaults.(jsonvalue.Object)
	c.require(r.defaults != nil || defaults == nil, at+".defaults", "defaults needs a mapping of fields to their values")
	r.serverFields = c.parseFields(r, r.ServerFields, at+".serverFields")
	if r.SoftDelete != nil {
		r.tombstoneFields = c.parseFields(r, r.SoftDelete.Fields, at+".softDelete.fields")
	}
	for _, s := range r.Selectors {
		c.require(s.Param != "", at+".selectors", "a selector needs a param")
		field := cmp.Or(s.Field, s.Param)
		c.require(r.ServerFields[field] == "", at+".selectors", "a selector cannot compare the server's field %s; for the ID or the ARN, give the field %q", field, byID)
	}
}

func (c *compiler) compileLinks(r *resource, kinds map[string]string, at string, areParents bool) {
	for _, path := range sortedKeys(kinds) {
		if c.requireOneOf(kinds[path], c.kindNames(), at+"."+path, "kind") {
			r.links = append(r.links, link{path: path, to: c.resourceOf(kinds[path]), isParent: areParents})
		}
	}
}

func (c *compiler) kindNames() []string {
	var names []string
	for _, r := range c.resources {
		names = append(names, r.Kind)
	}
	return names
}

// compileForm checks the template of an ARN or a URL, and lets requests name the resource by that.
func (c *compiler) compileForm(r *resource, text, at string) {
	c.checkPlaceholders(template.OfText(text), []string{"id", "account", "region", "self", "uid"}, at)
	if text != "" {
		pattern, names := template.Pattern(withAccount(text))
		r.forms = append(r.forms, form{Regexp: pattern, names: names})
	}
}

func withAccount(text string) string { return strings.ReplaceAll(text, "{account}", awswire.Account) }

func (c *compiler) parseFields(r *resource, texts map[string]string, at string) []field {
	var fields []field
	for _, path := range sortedKeys(texts) {
		fields = append(fields, field{path: path, Template: c.parseTemplate(texts[path], r.roots(), at+"."+path)})
	}
	return fields
}

func (c *compiler) parseTemplate(text string, roots []string, at string) template.Template {
	t, _ := template.Parse(text) // The reader of the file has made it JSON.
	c.checkPlaceholders(t, roots, at)
	return t
}

func (c *compiler) checkPlaceholders(t template.Template, roots []string, at string) {
	for _, name := range t.Names() {
		root, part, hasPart := strings.Cut(name, ".")
		if slices.Contains(optionalRoots, root) && slices.Contains(roots, "state") && !slices.Contains(roots, root) {
			c.require(false, at, "{%s} needs the resource to give its %s", root, root)
		} else if c.requireOneOf(root, roots, at, "placeholder") && hasPart && !slices.Contains(objectRoots, root) {
			c.requireOneOf(part, sortedKeys(modifiers), at, "form of a value")
		}
	}
}

// paramsIn returns the paths of the request's parameters that some templates use.
func paramsIn(templates ...template.Template) []string { return partsOf("body", templates) }

func partsOf(root string, templates []template.Template) []string {
	var paths []string
	for _, t := range templates {
		for _, name := range t.Names() {
			name, _ = cutModifier(name)
			if path, isPart := strings.CutPrefix(name, root+"."); isPart {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
