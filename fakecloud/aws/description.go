package aws

import (
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/rest"
)

// These types are the parts of a description's file, which docs/aws.md explains. A field that has the name of one in
// package rest is handed on to that.

type description struct {
	// Service is the name for which requests are signed.
	Service  string           `yaml:"service"`
	Protocol awswire.Protocol `yaml:"protocol"`
	// Global is set if the resources belong to no region.
	Global bool `yaml:"global"`
	// Errors, Paging and Tags are for each resource that does not give its own.
	Errors         errorTexts            `yaml:"errors"`
	Paging         *paging               `yaml:"paging"`
	Tags           *tagShape             `yaml:"tags"`
	IgnoredHeaders []string              `yaml:"ignoredHeaders"`
	Resources      []resourceSpec        `yaml:"resources"`
	Actions        map[string]actionSpec `yaml:"actions"`
}

type resourceSpec struct {
	Kind string `yaml:"kind"`
	// ID makes the ID from a create's parameters. Without it the cloud draws one.
	ID       string             `yaml:"id"`
	IDs      fakecloud.IDFormat `yaml:"ids"`
	IDPrefix string             `yaml:"idPrefix"`
	// IDParam names the resource in other requests, by its ID, its ARN or its URL. Without it they do as a create does.
	IDParam string `yaml:"idParam"`
	ARN     string `yaml:"arn"`
	URL     string `yaml:"url"`
	// BuiltIn starts the IDs of resources that AWS itself provides. They can be referred to, and no more.
	BuiltIn string `yaml:"builtIn"`

	// Token is the parameter that makes a create idempotent, and Unique a field whose value no two resources may share.
	Token  string `yaml:"token"`
	Unique string `yaml:"unique"`
	// Idempotent answers a create with the resource of that ID, if one exists and has the same fields.
	Idempotent bool `yaml:"idempotent"`

	// References and Uses give the kind of each field that names another resource, which must exist. Only the
	// first makes that a parent.
	References        map[string]string `yaml:"references"`
	Uses              map[string]string `yaml:"uses"`
	DeletedWithParent bool              `yaml:"deletedWithParent"`

	// Defaults is one template, so that a text in it which holds JSON, as a policy does, stays a text.
	Defaults     string                     `yaml:"defaults,json"`
	ServerFields map[string]string          `yaml:"serverFields,json"`
	ShownAs      map[string]string          `yaml:"shownAs,json"`
	Immutable    []string                   `yaml:"immutable"`
	DriftField   string                     `yaml:"driftField"`
	StateField   string                     `yaml:"stateField"`
	States       map[fakecloud.State]string `yaml:"states"`
	// DeploysIn is for how long a resource shows the state of a create, after that and after each plain update.
	DeploysIn  time.Duration `yaml:"deploysIn"`
	SoftDelete *softDelete   `yaml:"softDelete"`

	Tags      *tagShape             `yaml:"tags"`
	Paging    *paging               `yaml:"paging"`
	Selectors []selector            `yaml:"selectors"`
	Errors    errorTexts            `yaml:"errors"`
	Actions   map[string]actionSpec `yaml:"actions"`
}

type actionSpec struct {
	Does verb `yaml:"does"`
	// Route is for the REST protocols, as in "DELETE /things/{Id} 204".
	Route   string `yaml:"route"`
	IDParam string `yaml:"idParam"`
	// Via is a kind whose resources can stand for the one that they refer to, as an alias does.
	Via string `yaml:"via"`
	// Param holds the fields of a create or an update, the tags to add, or the keys of those to remove.
	Param string `yaml:"param"`
	// Whole makes an update remove the fields that it lacks.
	Whole   bool              `yaml:"whole"`
	Sets    map[string]string `yaml:"sets,json"`
	Adds    map[string]string `yaml:"adds,json"`
	Removes map[string]string `yaml:"removes,json"`
	Handler string            `yaml:"handler"`

	Requires      []condition `yaml:"requires"`
	IgnoredParams []string    `yaml:"ignoredParams"`
	Errors        errorTexts  `yaml:"errors"`
	Reply         string      `yaml:"reply,json"`
	// Item is the template of each of a list's {items}.
	Item    string            `yaml:"item,json"`
	Headers map[string]string `yaml:"headers"`
}

// A verb is what an action does.
type verb string

const (
	create  verb = "create"
	get     verb = "get"
	list    verb = "list"
	update  verb = "update"
	remove  verb = "delete"
	restore verb = "recover"
	tag     verb = "tag"
	untag   verb = "untag"
)

// A condition must hold of a resource, as it truly is, for a write to go ahead. Its first three fields are templates.
type condition struct {
	Value string `yaml:"value"`
	Is    string `yaml:"is"`
	IsNot string `yaml:"isNot"`
	Error string `yaml:"error"`
}

// A tagShape says where a create has its tags. They are a list of objects with these two fields or, without those, a map.
type tagShape struct {
	Param string `yaml:"param"`
	Key   string `yaml:"key"`
	Value string `yaml:"value"`
}

type paging struct {
	Param     string `yaml:"param"`
	SizeParam string `yaml:"sizeParam"`
	Size      int    `yaml:"size"`
}

type selector struct {
	Param string     `yaml:"param"`
	Field string     `yaml:"field"`
	Match rest.Match `yaml:"match"`
}

type softDelete struct {
	Retention time.Duration `yaml:"retention"`
	Visible   bool          `yaml:"visible"`
	// Unlisted keeps a tombstone that is Visible out of lists.
	Unlisted bool `yaml:"unlisted"`
	// Fields are the server's fields in which a tombstone differs.
	Fields map[string]string `yaml:"fields,json"`
}

// errorTexts holds the error for each cause: a code, and optionally a status and the code that it had in the query protocol.
type errorTexts map[cause]string
