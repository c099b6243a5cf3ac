package rest

import (
	"cmp"
	"strings"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
)

// A Collection describes one kind of resource. Kind and one route are required.
type Collection struct {
	Kind string `yaml:"kind"`

	// A route is a method, a path and optionally the status of a success, as in
	// "DELETE /v1/networks/{network}/subnets/{id} 202". The default status is 201
	// for Create, 204 for a Delete with no reply, and otherwise 200.
	//
	// In a path, {id} is the resource, another collection's {kind} is its parent, one of
	// the API's Scopes is that, and * is any one segment. With {id} in Create the caller
	// chooses IDs. Unless the description is strict, Update may then be the same route,
	// which takes two calls where Put takes one.
	Create string `yaml:"create"`
	Get    string `yaml:"get"`
	List   string `yaml:"list"`
	Update string `yaml:"update"`
	Delete string `yaml:"delete"`

	// Envelope is the key under which a response holds one resource, and ListEnvelope the key
	// under which it holds a list. RequestEnvelope is the key under which a request holds its
	// resource. By default nothing is wrapped.
	Envelope        string `yaml:"envelope"`
	ListEnvelope    string `yaml:"listEnvelope"`
	RequestEnvelope string `yaml:"requestEnvelope"`

	// IDField and NameField default to "id" and "name". If they are one field, the caller chooses IDs.
	IDField   string `yaml:"idField"`
	NameField string `yaml:"nameField"`
	// IDPrefix starts each random ID. The default is the kind and a hyphen.
	IDPrefix string `yaml:"idPrefix"`
	// UniqueNames refuses a second resource of one name.
	UniqueNames bool `yaml:"uniqueNames"`

	// ServerFields holds the templates of fields that the server sets and callers cannot.
	// Unless the description is strict, only {id} and each parent's {kind} are filled in.
	ServerFields map[string]string `yaml:"serverFields,json"`
	// StateField, if set, shows how far a slow create or delete has come.
	StateField string `yaml:"stateField"`
	// States gives other words for "creating", "ready", "deleting", "failed" and "deleted" in StateField.
	States map[fakecloud.State]string `yaml:"states"`

	// TagsField, if set, holds the tags, as an object of strings.
	TagsField string `yaml:"tagsField"`
	// TagParam, if set, filters a list by tags: ?tag=team=red,env=test.
	TagParam string `yaml:"tagParam"`
	// Filters are the fields by which a list can be filtered: ?name=main.
	Filters []string `yaml:"filters"`

	// DriftField is what a drift fault changes. It must hold a string, a number or a boolean.
	DriftField string `yaml:"driftField"`

	// Put is a route with {id} that creates the resource or, if that exists, updates it, in one step.
	// Its default status is 201 or 200. It also repairs a resource whose create has failed.
	Put string `yaml:"put"`
	// UpdateMode and PutMode say what those two routes do with the fields. The default is Replace for the
	// method PUT, and otherwise Merge.
	UpdateMode UpdateMode `yaml:"updateMode"`
	PutMode    UpdateMode `yaml:"putMode"`
	// MaskParam is a query parameter, such as "updateMask", that lists the only fields to update.
	MaskParam string `yaml:"maskParam"`

	// IDs is the form of the IDs that the cloud draws. Integers are shown as numbers.
	IDs fakecloud.IDFormat `yaml:"ids"`
	// IDParam is a query parameter in which a create gives the ID.
	IDParam string `yaml:"idParam"`
	// FullID is for IDs that callers choose, and that are unique only under their parents or scopes. It is a
	// text such as "{network}/{id}", and makes the ID that soaksim knows, and that an object must record.
	FullID string `yaml:"fullID"`
	// Alias is a field whose value can stand for the ID, in a path or in one of References.
	Alias string `yaml:"alias"`
	// UniqueWithin refuses a second resource of one name under the same of these parents and scopes.
	UniqueWithin []string `yaml:"uniqueWithin"`
	// References gives the kind of each field that holds a parent's ID, or a list of them.
	References map[string]string `yaml:"references"`

	// Defaults holds the templates of the fields that a resource gets if the caller leaves them out.
	Defaults map[string]string `yaml:"defaults,json"`
	// Normalize says how the server rewrites the value of a field.
	Normalize map[string]Normalization `yaml:"normalize"`
	// Immutable fields cannot be changed by an update, but only by an action.
	Immutable []string `yaml:"immutable"`
	// SecretFields are returned by the create alone. They are random unless the caller gives them.
	SecretFields []string `yaml:"secretFields"`
	// WriteOnly fields are stored, and never returned.
	WriteOnly []string `yaml:"writeOnly"`
	// ShownAs holds a template of {value} for each field that is sent as a plain value and shown as something
	// else. It applies to each item of an array.
	ShownAs map[string]string `yaml:"shownAs,json"`
	// Replies holds templates that take the place of the usual replies. That of null is an empty body.
	Replies map[Verb]string `yaml:"replies,json"`
	// Location is the text of the Location header in the reply to a create, such as "{origin}/disks/{id}".
	Location string `yaml:"location"`

	// DeletedWithParent makes the delete of a parent take these resources along, where they would block it.
	DeletedWithParent bool `yaml:"deletedWithParent"`
	// KeepsFailed leaves a broken resource when a create fails, where that would otherwise disappear.
	KeepsFailed bool        `yaml:"keepsFailed"`
	SoftDelete  *SoftDelete `yaml:"softDelete"`

	// Polled lists the writes that return one of the API's Operations.
	Polled []Verb `yaml:"polled"`
	// TypeURL is the "@type" of the resource in an operation of Google's style.
	TypeURL string `yaml:"typeURL"`

	Paging    *Paging    `yaml:"paging"`
	Selectors []Selector `yaml:"selectors"`
	// IgnoredParams are like the API's, for this collection's routes.
	IgnoredParams []string `yaml:"ignoredParams"`
	Actions       []Action `yaml:"actions"`
}

// SoftDelete describes deletes that leave a tombstone, which keeps the resource's ID and its unique name.
type SoftDelete struct {
	// Retention is how long a tombstone lasts. Zero means for ever.
	Retention time.Duration `yaml:"retention"`
	// Visible makes the collection's own Get and List show tombstones too.
	Visible bool `yaml:"visible"`
	// Fields holds the templates of fields in which a tombstone differs.
	Fields map[string]string `yaml:"fields,json"`

	// These routes show tombstones alone, remove one for good, and bring its resource back.
	Get     string `yaml:"get"`
	List    string `yaml:"list"`
	Purge   string `yaml:"purge"`
	Recover string `yaml:"recover"`
}

// A Verb is one of the five things that can be done to a resource.
type Verb string

// The verbs.
const (
	Create Verb = "create"
	Get    Verb = "get"
	List   Verb = "list"
	Update Verb = "update"
	Delete Verb = "delete"
)

// An UpdateMode says how the body of an update changes a resource.
type UpdateMode string

// The modes of an update.
const (
	// Merge applies the body as a JSON merge patch.
	Merge UpdateMode = "merge"
	// Overwrite replaces each top-level field that the body has, as a whole.
	Overwrite UpdateMode = "overwrite"
	// Replace also removes the fields that the body lacks.
	Replace UpdateMode = "replace"
)

// A Normalization is a way in which the server rewrites a text, or the items of an array.
type Normalization string

// The normalizations.
const (
	Lowercase Normalization = "lowercase"
	Uppercase Normalization = "uppercase"
	Trimmed   Normalization = "trimmed"
	Sorted    Normalization = "sorted"
)

// kind declares the collection's resources to the cloud.
func (c Collection) kind(strict bool) fakecloud.Kind {
	k := fakecloud.Kind{
		Name: c.Kind, IDPrefix: c.IDPrefix, IDs: c.IDs, NamedIDs: c.callerChoosesIDs(), DriftField: c.DriftField,
		UniqueNames: c.UniqueNames || len(c.UniqueWithin) > 0, DeletedWithParent: c.DeletedWithParent, KeepsFailed: c.KeepsFailed,
	}
	if c.SoftDelete != nil {
		k.SoftDelete, k.Retention = true, c.SoftDelete.Retention
	}
	if strict && (k.UniqueNames || c.FullID != "") {
		k.NameScope = func(r fakecloud.Resource) string {
			var scope []string
			for _, name := range c.UniqueWithin {
				scope = append(scope, cmp.Or(parentID(r, name), r.Fields[hiddenField(name)]))
			}
			return strings.Join(scope, "/")
		}
	}
	return k
}

func (c *Collection) idField() string   { return cmp.Or(c.IDField, "id") }
func (c *Collection) nameField() string { return cmp.Or(c.NameField, "name") }

// callerChoosesIDs reports whether a create gives the resource's ID: in its path, in its query or as its name.
func (c *Collection) callerChoosesIDs() bool {
	return c.idField() == c.nameField() || strings.Contains(c.Create, "{id}") || c.Put != "" || c.IDParam != ""
}

// isServerField reports whether the server sets a field, so that callers cannot.
func (c *Collection) isServerField(field string) bool {
	_, declared := c.ServerFields[field]
	isState := c.StateField != "" && field == c.StateField
	return declared || isState || field == c.idField()
}

// hiddenField returns the key under which a resource's Fields hold the value of a placeholder, such as
// "{created}". No reply shows such a field.
func hiddenField(placeholder string) string { return "{" + placeholder + "}" }

func isHiddenField(key string) bool { return strings.HasPrefix(key, "{") }

// parentID returns the ID of a resource's first parent of a kind, or "".
func parentID(r fakecloud.Resource, kind string) string {
	for _, p := range r.Parents {
		if p.Kind == kind {
			return p.ID
		}
	}
	return ""
}
