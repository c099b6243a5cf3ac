package aws

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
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
