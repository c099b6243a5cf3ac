package aws

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/fakecloud/internal/template"
)

const maxBodyBytes = 16 << 20

// readRequest finds the action that the request is for, and its parameters.
func (c *call) readRequest() error {
	s, r := c.service, c.request
	body, err := io.ReadAll(io.LimitReader(cmp.Or[io.Reader](r.Body, http.NoBody), maxBodyBytes+1))
	if err != nil {
		return err
	}
	if len(body) > maxBodyBytes {
		return unsupported("%s: the body of a request is larger than the limit of %d MiB", s.name(), maxBodyBytes>>20)
	}
	name, params, err := s.spec.Protocol.Decode(r, body)
	if err != nil || (name == "" && !s.spec.Protocol.IsREST()) {
		return unsupported("%s: a request is not in the protocol %s: %v", s.name(), s.spec.Protocol, cmp.Or[any](err, "it names no action"))
	}
	c.params = params
	if s.spec.Protocol.IsREST() {
		name = c.followRoute()
	}
	if err := c.chooseAction(name); err != nil {
		return err
	}
	for _, param := range sortedKeys(c.params) {
		if strings.HasPrefix(param, ownPrefix) || (param == "DryRun" && jsonvalue.Text(c.params[param]) != "false") {
			return c.refuse("the parameter %s is not modelled", param)
		}
	}
	delete(c.params, "DryRun")
	return nil
}

// followRoute adds the parameters in the request's path and query, and returns the name of its action. If no route
// fits, it returns the method and the path.
func (c *call) followRoute() string {
	name, rank := c.request.Method+" "+c.request.URL.Path, -1
	var found jsonvalue.Object
	for _, a := range c.service.actions {
		if params, fits := a.route.match(c.request); fits && a.route.rank > rank {
			name, rank, found = a.name, a.route.rank, params
		}
	}
	maps.Copy(c.params, found)
	return name
}

// chooseAction finds the action of a name. If several resources have one, the ARN in the request decides.
func (c *call) chooseAction(name string) error {
	named := slices.DeleteFunc(slices.Clone(c.service.actions), func(a *action) bool { return a.name != name })
	for _, a := range named {
		if len(named) == 1 || slices.ContainsFunc(a.resource.forms, func(f form) bool { return f.MatchString(c.text(a.IDParam)) }) {
			c.action = a
			return nil
		}
	}
	if len(named) > 0 {
		return unsupported("%s %s: the description has no resource with an ARN such as %q", c.service.name(), name, c.text(named[0].IDParam))
	}
	return unsupported("the description of %s has no action %s", c.service.name(), name)
}

func (c *call) text(param string) string { return jsonvalue.Text(jsonvalue.Get(c.params, param)) }

// locate finds the ID that the request gives its resource, and its token.
func (c *call) locate() error {
	a, r := c.action, c.action.resource
	if r == nil {
		return nil
	}
	c.key.Kind = r.Kind
	lacking := ""
	switch {
	case a.Does == list:
	case a.Does != create && a.IDParam != "":
		c.key.ID = r.idIn(c.text(a.IDParam), c.region)
		if c.key.ID == "" {
			lacking = a.IDParam
		}
	default:
		c.key.ID = template.FillText(r.ID, func(name string) any {
			path, isParam := strings.CutPrefix(name, "body.")
			value := c.requestValues(name)
			if isParam && value == nil {
				value = jsonvalue.Get(r.defaults, path)
			}
			if jsonvalue.Text(value) == "" {
				lacking = path
			}
			return value
		})
	}
	switch {
	case lacking != "":
		return rejected("the request needs the parameter %s", lacking)
	case r.isBuiltIn(c.key.ID):
		return c.refuse("%s is AWS's own, and can only be referred to", c.key.ID)
	case a.Does == create:
		c.token = c.text(r.Token)
	}
	return nil
}

// idIn returns the ID in an ARN or a URL of one of these resources in a region, and any other text as it is.
func (r *resource) idIn(text, region string) string {
	for _, f := range r.forms {
		groups := f.FindStringSubmatch(text)
		if i := slices.Index(f.names, "region"); groups != nil && (i < 0 || groups[i+1] == region) {
			return groups[slices.Index(f.names, "id")+1]
		}
	}
	return text
}

func (r *resource) isBuiltIn(id string) bool {
	return r.BuiltIn != "" && strings.HasPrefix(id, r.BuiltIn)
}
