package aws

import (
	"cmp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

// compileActions adds the actions of a resource or, where that is nil, the service's own.
func (c *compiler) compileActions(r *resource, specs map[string]actionSpec, at string) {
	for _, name := range sortedKeys(specs) {
		a, at := &action{actionSpec: specs[name], name: name, resource: r}, at+"."+name
		c.require(plainName.MatchString(name), at, "%q cannot be the name of an action", name)
		if r == nil {
			isFixed := cmp.Or(a.Does, get) == get && !a.changesFields() && !a.Whole && len(a.Requires) == 0 && a.IDParam+a.Via+a.Param+a.Handler == ""
			c.require(isFixed, at, "%s belongs to no resource, so it can only have a reply, headers and a route", name)
			a.Does = get
		} else if c.require(a.Does != "", at, "%s must say what it does, as in \"does: get\"", name) {
			a.IDParam = cmp.Or(a.IDParam, r.IDParam)
			c.checkWork(a, at)
			c.checkConditions(a, at)
		}
		c.checkErrors(a.Errors, at+".errors")
		c.compileReply(a, at)
		c.compileRoute(a, at)
		c.checkClash(a, at)
		c.actions = append(c.actions, a)
	}
}

// checkWork checks that what an action does fits its other fields, and its resource.
func (c *compiler) checkWork(a *action, at string) {
	r, does := a.resource, a.Does
	c.require(does == create || does == list || a.IDParam != "" || r.ID != "", at, "%s needs an idParam, of its own or of the %s, to say which one it is for", a.name, r.Kind)
	c.require(!a.changesFields() || ((does == update || does == restore) && a.Handler == ""), at, "sets, adds and removes are for an action that does update or recover, and has no handler")
	c.require(!a.Whole || (does == update && a.storesParams()), at+".whole", "whole is for an update that has no sets, adds, removes or handler")
	c.require(a.Param == "" || a.storesParams() || does == tag || does == untag, at+".param", "param is for a create, a plain update, tag and untag")
	c.require((does != tag && does != untag) || r.Tags != nil, at, "%s needs tags, on the %s or on the service, to say how they are written", a.name, r.Kind)
	c.require(does != untag || a.Param != "", at, "%s needs a param, which holds the keys", a.name)
	c.require(does != restore || r.SoftDelete != nil, at, "%s needs the %s to have a softDelete", a.name, r.Kind)
	for _, l := range r.links {
		c.require(a.Sets[l.path]+a.Adds[l.path]+a.Removes[l.path] == "", at, "%s names another resource, so only a create or a plain update can change it", l.path)
	}
	if a.Via != "" && c.requireOneOf(a.Via, c.kindNames(), at+".via", "kind") {
		leadsHere := slices.ContainsFunc(c.resourceOf(a.Via).links, func(l link) bool { return l.to == r })
		c.require(leadsHere, at+".via", "a %s names no %s, in its references or its uses", a.Via, r.Kind)
	}
}

func (c *compiler) checkConditions(a *action, at string) {
	at += ".requires"
	c.require(len(a.Requires) == 0 || a.writesToExisting() || a.Does == restore, at, "requires is for an action that writes to a resource which exists")
	for _, cond := range a.Requires {
		c.require(cond.Value != "" && (cond.Is == "") != (cond.IsNot == ""), at, "a condition needs a value, and one of is and isNot")
		_, err := parseError(cond.Error, invalid)
		c.require(err == nil, at, "the condition's error: %v", err)
		c.checkPlaceholders(cond.template(), slices.Concat(a.resource.roots(), requestRoots), at)
	}
}

func (a *action) writesToExisting() bool {
	return a.Does == update || a.Does == remove || a.Does == tag || a.Does == untag
}

// template returns one that has all of the condition's placeholders.
func (cond condition) template() template.Template {
	return template.OfText(cond.Value + " " + cond.Is + " " + cond.IsNot)
}

func (c *compiler) compileReply(a *action, at string) {
	roots := slices.Concat(commonRoots, requestRoots)
	switch {
	case a.Does == list && a.Handler == "":
		roots = append(roots, pageRoots...)
		a.item = c.parseTemplate(cmp.Or(a.Item, `"{resource}"`), append(a.resource.roots(), "resource"), at+".item")
	case a.resource != nil && a.Handler == "":
		roots = slices.Concat(roots, a.resource.roots(), []string{"resource"})
	}
	a.reply = c.parseTemplate(a.Reply, roots, at+".reply")
	for _, name := range sortedKeys(a.Headers) {
		c.checkPlaceholders(template.OfText(a.Headers[name]), roots, at+".headers."+name)
	}
	c.require(a.Item == "" || a.item.Given(), at+".item", "item is for a list that has no handler")
	c.require(a.Handler == "" || a.Reply == "", at+".reply", "the handler gives the reply")
	c.require(a.Reply != "" || a.Handler != "" || (a.Does != get && a.Does != list), at, "%s needs a reply", a.name)
	c.require(!a.item.Given() || a.Reply == "" || slices.Contains(a.reply.Names(), "items"), at+".reply", "the reply of a list needs {items}")
	c.require(!a.item.Given() || a.resource.Paging == nil || a.Reply == "" || slices.Contains(a.reply.Names(), "next"), at+".reply", "the list comes in pages, so its reply needs {next}")

	shape, _ := jsonvalue.Decode(cmp.Or(a.Reply, "{}"))
	members, isObject := shape.(jsonvalue.Object)
	isRESTXML := c.spec.Protocol == awswire.RESTXML
	c.require(isObject || (shape == "{resource}" && !isRESTXML), at+".reply", "the reply must be a mapping")
	for _, key := range sortedKeys(members) {
		isBare := c.spec.Protocol.IsXML() && (members[key] == "{items}" || members[key] == "{tags}")
		c.require(!isBare, at+".reply", "in XML the items of a list have a name, as in {%s: {member: \"%s\"}}", key, members[key])
	}
	c.require(!isRESTXML || len(members) <= 1, at+".reply", "the reply must have one key, which is its root element")
}

func (c *compiler) compileRoute(a *action, at string) {
	if !c.spec.Protocol.IsREST() {
		c.require(a.Route == "", at+".route", "only rest-json and rest-xml have routes")
		return
	}
	var err error
	a.route, err = parseRoute(a.Route)
	c.require(err == nil, at+".route", "%s: %v", a.name, err)
}

// checkClash refuses an action that requests could not tell from an earlier one. Several resources may share one, such
// as TagResource, if it names each by an ARN.
func (c *compiler) checkClash(a *action, at string) {
	namesByARN := func(a *action) bool {
		return a.resource != nil && a.IDParam != "" && a.Does != create && a.Does != list && len(a.resource.forms) > 0
	}
	for _, earlier := range c.actions {
		if earlier.name == a.name {
			c.require(namesByARN(earlier) && namesByARN(a), at, "%s is described twice, which needs an idParam and an arn on each resource", a.name)
		} else {
			c.require(a.route.shape == "" || a.route.shape != earlier.route.shape, at+".route", "%s and %s have the same route", earlier.name, a.name)
		}
	}
}

// templates returns those of an action that this package fills in from the request.
func (a *action) templates() []template.Template {
	all := []template.Template{a.reply}
	for _, cond := range a.Requires {
		all = append(all, cond.template())
	}
	for _, name := range sortedKeys(a.Headers) {
		all = append(all, template.OfText(a.Headers[name]))
	}
	return all
}

// usedParams returns the parameters that the action covers, besides those that the kit has a use for.
func (a *action) usedParams() []string {
	used := slices.Concat(a.IgnoredParams, paramsIn(a.templates()...), []string{a.resource.Token})
	switch {
	case a.Does == list:
	case a.IDParam != "":
		used = append(used, a.IDParam)
	default:
		used = append(used, paramsIn(template.OfText(a.resource.ID))...)
	}
	return used
}

// rootOf returns the first part of a path.
func rootOf(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}
