package scenarios

import (
	"reflect"
	"strings"

	"github.com/soaksim/soaksim/internal/fault"
)

const apiVersion = "soaksim/v1"

// The limits of a scenario. docs/scenarios.md states them.
const (
	maxIterations = 1_000_000_000
	maxObjects    = 10_000
	maxReplicas   = 100
	maxWorkers    = 1000
	maxCount      = 1_000_000_000
	// maxSeed is the largest whole number that every JSON reader keeps exact.
	maxSeed = 1<<53 - 1
	maxRuns = 1000
	// maxText is in bytes, with params filled in.
	maxText = 64 << 10
	// maxKey is in bytes, and limits the names of params, options and findings.
	maxKey = 128
	// maxWork bounds the values of one file, summed over its runs.
	maxWork   = 250_000
	maxErrors = 20
)

// A rule describes one field of a Spec. Reading, validation, writing and the
// schema all go by the rules, so they cannot disagree.
type rule struct {
	// doc is the description that an editor shows.
	doc string
	// value reads, checks and writes the field, or each of its items if it is a list or a map.
	// It is nil for a field that holds other fields.
	value scalar
}

// rules holds the rule of every field by its path. The paths leave out list indexes.
var rules = withLagRules(map[string]rule{
	"name":        {doc: "The scenario's name in reports.", value: textValue{}},
	"description": {doc: "What the scenario shows.", value: textValue{}},
	"targets":     {doc: "The only targets that the scenario applies to.", value: textValue{}},
	"iterations":  {doc: "How many iterations each run has.", value: intValue{min: 1, max: maxIterations}},
	"seed":        {doc: "The seed of the run, and of its first iteration.", value: intValue{min: 0, max: maxSeed}},
	"duration":    {doc: "The virtual length of the chaos phase.", value: durationValue{positive: true}},
	"settle":      {doc: "The longest virtual wait for convergence.", value: durationValue{positive: true}},
	"swarm":       {doc: "Let each iteration's seed switch each fault and each cloud lag on or off.", value: boolValue{}},
	"strict":      {doc: "Fail on shared-resource, churn and lost-secret too, which are otherwise only shown.", value: boolValue{}},
	"expect":      {doc: "In how many iterations each finding should show.", value: expectationValue{}},

	"checks":                {doc: "Tunes the findings."},
	"checks.staleAfter":     {doc: "How long an object may wrongly claim health.", value: durationValue{}},
	"checks.callsPerMinute": {doc: "How many calls that change nothing may be made for one object in a minute. 0 means no limit.", value: intValue{min: 0, max: maxCount}},

	"workload":              {doc: "Which objects come and go."},
	"workload.objects":      {doc: "How many copies of the target's objects exist side by side.", value: intValue{min: 1, max: maxObjects}},
	"workload.createAt":     {doc: "When each object is created.", value: rangeValue{}},
	"workload.deleteAfter":  {doc: "The time from an object's creation to its deletion.", value: rangeValue{never: true}},
	"workload.replaceAfter": {doc: "The wait for a fresh object once the last one has gone.", value: rangeValue{never: true}},
	"workload.sameName":     {doc: "Give each fresh object the name of the one that it replaces.", value: boolValue{}},
	"workload.deleteBy":     {doc: "How the user deletes objects.", value: keywords(InBackground, InForeground, ByNamespace)},

	"controller":                   {doc: "The controller and its processes. A setting left out is the target's own."},
	"controller.gracePeriod":       {doc: "For how long after a create NotFound is not believed.", value: durationValue{}},
	"controller.pendingAnnotation": {doc: "Store a pending stamp before each create.", value: boolValue{}},
	"controller.retryWrites":       {doc: "Retry the write that stores a create's outcome.", value: boolValue{}},
	"controller.deterministicName": {doc: "Opt out of halting, because the caller chooses the name.", value: boolValue{}},
	"controller.pollInterval":      {doc: "The time between polls. 0s means no polling.", value: durationValue{}},
	"controller.disconnect":        {doc: "Close the cloud client after each reconcile.", value: boolValue{}},
	"controller.recovery":          {doc: "What to do when a create's outcome is unknown.", value: keywords(RecoveryNone, RecoveryHalt, RecoveryToken, RecoveryTag)},
	"controller.searchBound":       {doc: "How long recovery by tag waits for a resource to show in a search.", value: durationValue{}},
	"controller.backoff":           {doc: "The first and the longest retry delay.", value: rangeValue{positive: true, bounds: true}},
	"controller.workers":           {doc: "How many reconciles run at once.", value: intValue{min: 1, max: maxWorkers}},
	"controller.clockOffset":       {doc: "How far each process's clock is off. May be negative.", value: rangeValue{signed: true}},
	"controller.options":           {doc: "The target's own settings, passed on as text.", value: textValue{}},
	"controller.restartDelay":      {doc: "The time until a process that ended is started again.", value: rangeValue{}},
	"controller.replicas":          {doc: "How many processes run side by side.", value: intValue{min: 1, max: maxReplicas}},
	"controller.leaderElection":    {doc: "Let the processes elect a leader.", value: boolValue{}},

	"cloud":                {doc: "The fake cloud."},
	"cloud.ids":            {doc: "Whether the cloud or the caller chooses IDs.", value: keywords(RandomIDs, NamedIDs)},
	"cloud.latency":        {doc: "How long a call takes.", value: rangeValue{}},
	"cloud.backwardReads":  {doc: "The probability that a read misses a write that has just become visible.", value: probabilityValue{}},
	"cloud.backwardWindow": {doc: "For how long after it became visible a write can be missed.", value: durationValue{}},
	"cloud.falseNotFound":  {doc: "The probability that a get misses a resource of any age.", value: probabilityValue{}},
	"cloud.createFailure":  {doc: "The probability that an accepted create fails in the end.", value: probabilityValue{}},
	"cloud.deleteFailure":  {doc: "The probability that an accepted delete fails in the end.", value: probabilityValue{}},
	"cloud.uniqueNames":    {doc: "Refuse a second resource of one kind and name.", value: boolValue{}},
	"cloud.tags":           {doc: "Whether the cloud keeps tags.", value: boolValue{}},
	"cloud.quota":          {doc: "The most resources of each kind. 0 means no limit.", value: intValue{min: 0, max: maxCount}},
	"cloud.tokens":         {doc: "What a create with a known idempotency token gets.", value: tokenAnswers},
	"cloud.tokenLifetime":  {doc: "How long the cloud remembers a token.", value: durationValue{never: true}},
	"cloud.spentTokens":    {doc: "What a known token gets once its resource is gone.", value: tokenAnswers},

	"cloud.pageSize":          {doc: "The most items in a page. 0 leaves that to the API.", value: intValue{min: 0, max: maxCount}},
	"cloud.updateFailure":     {doc: "The probability that the operation of an accepted update fails.", value: probabilityValue{}},
	"cloud.operationLifetime": {doc: "For how long polls find an operation that has ended. 0s leaves that to the API.", value: durationValue{}},

	"cloud.throttle":              {doc: "The cloud's token buckets."},
	"cloud.throttle.reads":        {doc: "The bucket for gets and lists."},
	"cloud.throttle.reads.burst":  burstRule,
	"cloud.throttle.reads.rate":   rateRule,
	"cloud.throttle.writes":       {doc: "The bucket for creates, updates and deletes."},
	"cloud.throttle.writes.burst": burstRule,
	"cloud.throttle.writes.rate":  rateRule,

	"kube":         {doc: "The API server."},
	"kube.latency": {doc: "How long a call takes.", value: rangeValue{}},

	"faults":             {doc: "What goes wrong in the chaos phase."},
	"faults.kind":        {doc: "What the fault does.", value: keywords(fault.Names()...)},
	"faults.op":          {doc: "The calls that it affects. * is a wildcard.", value: keywords(opPatterns()...)},
	"faults.action":      {doc: "Match only the calls to the cloud that have this name, as stories show it.", value: textValue{}},
	"faults.at":          {doc: "The moment at which it fires.", value: rangeValue{}},
	"faults.every":       {doc: "Repeat a fault that fires at a moment, after this wait.", value: rangeValue{positive: true}},
	"faults.for":         {doc: "How long it lasts.", value: rangeValue{}},
	"faults.when":        {doc: "Whether it fires before or after the call takes effect.", value: keywords(Before, After)},
	"faults.sets":        {doc: "Match only the writes that add or change this annotation.", value: textValue{}},
	"faults.object":      {doc: "Match only this object: a name, or Kind/name.", value: textValue{}},
	"faults.nth":         {doc: "Match only that matching call of the iteration, from 1.", value: intValue{min: 1, max: maxCount}},
	"faults.probability": {doc: "The probability that it fires when it could. The default is 1.", value: probabilityValue{}},
	"faults.times":       {doc: "The most firings in an iteration.", value: intValue{min: 1, max: maxCount}},
	"faults.definite":    {doc: "Make an error or an outage a clear rejection.", value: boolValue{}},
	"faults.as":          {doc: "The form in which the caller meets an error or a lost reply.", value: keywords(AsReset, AsTimeout, AsThrottled)},
	"faults.field":       {doc: "The text field that a rewrite changes in place of an annotation, such as spec.deletionPolicy.", value: textValue{}},
	"faults.by":          {doc: "The size of a clock-step. May be negative.", value: rangeValue{signed: true}},
	"faults.expire":      {doc: "Make the watches of a watch-break unable to resume.", value: boolValue{}},
	"faults.annotation":  {doc: "The annotation that a rewrite changes. The default is crossplane.io/external-name.", value: textValue{}},
	"faults.value":       {doc: "What a rewrite sets. Empty removes the annotation or the field.", value: textValue{}},
	"faults.status":      {doc: "What becomes of status in a restore.", value: keywords(StatusDropped, StatusLate, StatusKept)},
	"faults.age":         {doc: "How old the backup of a restore is.", value: durationValue{}},
	"faults.wholeSet":    {doc: "Delete or replace all the objects that were created with this one.", value: boolValue{}},
	"faults.careless":    {doc: "Clear a halt without recording the resource's ID first.", value: boolValue{}},
})

// withLagRules adds the rule of each kind of lag, which package fault describes.
func withLagRules(rules map[string]rule) map[string]rule {
	for _, lag := range fault.Lags() {
		rules[lag.Setting] = rule{doc: lag.Doc, value: rangeValue{}}
	}
	return rules
}

var (
	tokenAnswers = keywords(ReplayTokens, RejectTokens, IgnoreTokens)
	burstRule    = rule{doc: "How many calls the bucket admits at once.", value: intValue{min: 0, max: maxCount}}
	rateRule     = rule{doc: "How many calls it admits a second.", value: rateValue{}}
)

// A field joins a rule to its place in a struct.
type field struct {
	rule
	// name is the key in a file.
	name string
	// index is the position of the field in its Go struct.
	index int
	// shape is the kind of the Go field: a Slice or a Map holds many values.
	shape reflect.Kind
	// fields are those of the struct, or of each struct in the list.
	fields fields
}

type fields []field

var (
	specFields  = fieldsOf(reflect.TypeFor[Spec](), "")
	faultFields = fieldsOf(reflect.TypeFor[Fault](), "faults")
)

// fieldsOf lists the fields that a file can give for the struct type t, or for the items of
// the slice type t, at the path parent. It panics if one of them has no rule.
func fieldsOf(t reflect.Type, parent string) fields {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	var all fields
	for i := range t.NumField() {
		name := t.Field(i).Tag.Get("yaml")
		if name == "" || name == "-" {
			continue
		}
		path := join(parent, name)
		r, known := rules[path]
		if !known {
			panic("scenarios: the field " + path + " has no rule")
		}
		f := field{rule: r, name: name, index: i, shape: t.Field(i).Type.Kind()}
		if r.value == nil {
			f.fields = fieldsOf(t.Field(i).Type, path)
		}
		all = append(all, f)
	}
	return all
}

// find looks a field up by name, in any letter case.
func (fs fields) find(name string) (field, bool) {
	for _, f := range fs {
		if strings.EqualFold(f.name, name) {
			return f, true
		}
	}
	return field{}, false
}

func (fs fields) names() []string {
	names := make([]string, len(fs))
	for i, f := range fs {
		names[i] = f.name
	}
	return names
}

// join returns the path of the field name inside parent, such as "cloud.latency".
func join(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}
