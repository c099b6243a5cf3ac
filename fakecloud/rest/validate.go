package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
)

// Validate returns the first mistake in the description. A soak calls it before it starts.
func (a API) Validate() error {
	_, err := a.compile()
	return err
}

// compile checks the description and returns the parsed routes of all its collections.
func (a API) compile() ([]route, error) {
	if err := errors.Join(a.checkFields(), a.checkErrors()); err != nil {
		return nil, fmt.Errorf("rest.API: %w", err)
	}
	var kinds []string
	for i, c := range a.Collections {
		if c.Kind == "" || c.Kind == "id" || slices.Contains(kinds, c.Kind) {
			return nil, fmt.Errorf("rest.API: collection %d needs a Kind of its own, and %q is not one", i+1, c.Kind)
		}
		kinds = append(kinds, c.Kind)
	}
	var all []route
	for i := range a.Collections {
		c := &a.Collections[i]
		routes, err := c.routes(kinds)
		if err == nil {
			err = errors.Join(c.checkFields(), checkParents(routes))
		}
		if err != nil {
			return nil, fmt.Errorf("rest.API: collection %s: %w", c.Kind, err)
		}
		all = append(all, routes...)
	}
	return all, checkClashes(all)
}

func (a API) checkFields() error {
	switch {
	case len(a.Hosts) == 0 || len(a.Collections) == 0:
		return errors.New("it needs Hosts and Collections")
	case a.TokenHeader != "" && a.TokenField != "":
		return errors.New("it may have only one of TokenHeader and TokenField")
	}
	for _, host := range a.Hosts {
		if host == "" || strings.ContainsAny(host, ":/*") {
			return fmt.Errorf("the host %q must be a name alone, with no scheme, port, path or wildcard", host)
		}
	}
	return nil
}

// checkErrors checks the statuses and bodies that the description gives to error responses.
func (a API) checkErrors() error {
	if a.ErrorBody != "" && !json.Valid([]byte(a.ErrorBody)) {
		return fmt.Errorf("ErrorBody is not JSON: %s", a.ErrorBody)
	}
	for _, code := range slices.Sorted(maps.Keys(a.Errors)) {
		reply := a.Errors[code]
		usual := defaultStatus(code)
		switch {
		case usual == 0:
			return fmt.Errorf("no reply has the code %q in Errors", code)
		case reply.Status != 0 && reply.Status/100 != usual/100:
			return fmt.Errorf("the status of %s must be a %dxx, not %d", code, usual/100, reply.Status)
		case reply.Body != "" && !json.Valid([]byte(reply.Body)):
			return fmt.Errorf("the body of %s is not JSON: %s", code, reply.Body)
		}
	}
	return nil
}

func (c *Collection) checkFields() error {
	switch {
	case c.TagParam != "" && c.TagsField == "":
		return errors.New("TagParam needs a TagsField")
	case len(c.States) > 0 && c.StateField == "":
		return errors.New("a StateField is needed to show its States")
	case c.List == "" && (c.TagParam != "" || len(c.Filters) > 0):
		return errors.New("TagParam and Filters need a List route")
	case c.DriftField != "" && (c.isServerField(c.DriftField) || c.DriftField == c.TagsField):
		return fmt.Errorf("the DriftField %q must be a plain field that callers set", c.DriftField)
	}
	for _, state := range slices.Sorted(maps.Keys(c.States)) {
		if state != fakecloud.Creating && state != fakecloud.Ready && state != fakecloud.Deleting {
			return fmt.Errorf("there is no state %q", state)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(c.ServerFields)) {
		if value := c.ServerFields[field]; !json.Valid([]byte(value)) {
			return fmt.Errorf("the server field %q is not JSON (a string needs its quotes): %s", field, value)
		}
	}
	return nil
}

// checkParents refuses a route that names a parent which Create does not, because it could
// never find a resource that Create made. routes are one collection's, with Create first if
// there is one.
func checkParents(routes []route) error {
	if routes[0].operation != opCreate {
		return nil
	}
	given := routes[0].parentKinds()
	for _, r := range routes[1:] {
		for _, kind := range r.parentKinds() {
			if !slices.Contains(given, kind) {
				return fmt.Errorf("%s names the parent {%s}, and Create does not", r.operation, kind)
			}
		}
	}
	return nil
}

// checkClashes refuses two routes that match the same requests, except for a Create and an
// Update that share a route on purpose.
func checkClashes(routes []route) error {
	for i, r := range routes {
		for _, later := range routes[i+1:] {
			if r.clashes(later) && !r.upserts(later) {
				return fmt.Errorf("rest.API: %s of %s and %s of %s have the same route", r.operation, r.collection.Kind, later.operation, later.collection.Kind)
			}
		}
	}
	return nil
}
