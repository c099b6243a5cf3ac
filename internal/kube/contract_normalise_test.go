package kube_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// aliases number generated values in order of appearance. Two servers get the
// same aliases only if their values repeat and change at the same steps.
type aliases struct{ values []string }

var aliasPattern = regexp.MustCompile(`alias\d+`)

func (a *aliases) of(value string) string {
	if !slices.Contains(a.values, value) {
		a.values = append(a.values, value)
	}
	return "alias" + strconv.Itoa(slices.Index(a.values, value))
}

func (a *aliases) expand(text string) string {
	return aliasPattern.ReplaceAllStringFunc(text, func(alias string) string {
		value := a.values[must(strconv.Atoi(strings.TrimPrefix(alias, "alias")))]
		if strings.Contains(text, "{") {
			return strconv.Quote(value) // or YAML would read a resourceVersion as a number
		}
		return value
	})
}

func (a *aliases) replace(m map[string]any, keys ...string) {
	for _, key := range keys {
		if value, ok := m[key].(string); ok && value != "" {
			m[key] = a.of(value)
		}
	}
}

func mask(m map[string]any, keys ...string) {
	for _, key := range keys {
		if m[key] != nil {
			m[key] = "masked"
		}
	}
}

func objectsIn(list any) []map[string]any {
	items, _ := list.([]any)
	var objects []map[string]any
	for _, item := range items {
		objects = append(objects, item.(map[string]any))
	}
	return objects
}

// ignore leaves fields, given as dotted paths, out of the rest of the case's comparisons.
func (c *contract) ignore(paths ...string) {
	for _, path := range paths {
		c.ignored = append(c.ignored, strings.Split(path, "."))
	}
}

// normalise prepares one side's response for comparison.
func (c *contract) normalise(s *side, o map[string]any) {
	s.normalise(o)
	for _, object := range append(objectsIn(o["items"]), o) {
		for _, path := range c.ignored {
			unstructured.RemoveNestedField(object, path...)
		}
	}
}

// normalise removes from a response what two correct servers may differ in.
func (a *aliases) normalise(o map[string]any) {
	metadata, _ := o["metadata"].(map[string]any)
	switch _, isList := o["items"]; {
	case o["kind"] == "Status":
		a.normaliseStatus(o)
	case isList:
		// A list's version also counts writes that the real server makes for itself.
		mask(metadata, "resourceVersion")
		if metadata["continue"] == "" {
			delete(metadata, "continue")
		}
		a.replace(metadata, "continue")
		for _, item := range objectsIn(o["items"]) {
			// The real server leaves these out for built-in kinds, and clients fill them in.
			delete(item, "apiVersion")
			delete(item, "kind")
			a.normalise(item)
		}
	case metadata != nil:
		a.normaliseMetadata(metadata)
	}
}

func (a *aliases) normaliseMetadata(m map[string]any) {
	a.replace(m, "uid", "resourceVersion")
	mask(m, "creationTimestamp", "deletionTimestamp")
	if prefix, ok := m["generateName"].(string); ok && regexp.MustCompile("^"+prefix[:min(58, len(prefix))]+"[a-z0-9]{5}$").MatchString(fmt.Sprint(m["name"])) {
		a.replace(m, "name")
	}
	for _, ref := range objectsIn(m["ownerReferences"]) {
		a.replace(ref, "uid")
	}
	// Managers are ordered by time, and a second may tick between the two servers.
	if managers, ok := m["managedFields"].([]any); ok {
		for _, manager := range objectsIn(managers) {
			mask(manager, "time")
		}
		slices.SortFunc(managers, func(x, y any) int { return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y)) })
	}
}

// normaliseStatus keeps what programs act on: the code, the reason, and which
// fields are at fault in what way. The wording is free.
func (a *aliases) normaliseStatus(status map[string]any) {
	details, _ := status["details"].(map[string]any)
	if status["status"] == "Success" {
		a.replace(details, "uid")
		return
	}
	var causes []string
	for _, cause := range objectsIn(details["causes"]) {
		causes = append(causes, fmt.Sprint(cause["field"], " ", cause["reason"]))
	}
	slices.Sort(causes)
	status["causes"] = slices.Compact(causes)
	delete(status, "details")
	delete(status, "message")
}
