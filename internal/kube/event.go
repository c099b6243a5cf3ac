package kube

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// eventRenames maps core/v1 field names to their events.k8s.io names.
var eventRenames = map[string]string{
	"involvedObject":     "regarding",
	"message":            "note",
	"reportingComponent": "reportingController",
	"source":             "deprecatedSource",
	"firstTimestamp":     "deprecatedFirstTimestamp",
	"lastTimestamp":      "deprecatedLastTimestamp",
	"count":              "deprecatedCount",
}

// eventResources returns both Event APIs, core/v1 and events.k8s.io/v1, which are views of the
// same objects.
func eventResources() []*resource {
	toCore := map[string]string{}
	for core, modern := range eventRenames {
		toCore[modern] = core
	}
	core := newBuiltinResource(corev1.SchemeGroupVersion.WithKind("Event"), namespaceScope, builtinRules[corev1.Event]{
		validName: path.ValidatePathSegmentName, renames: toCore,
		check: func(e, _ *corev1.Event) field.ErrorList { return checkEvent(e, "reportingComponent") },
	})
	asCore := func(e *eventsv1.Event) *corev1.Event { return toTyped[corev1.Event](core.inVersion(toObject(e))) }
	modern := newBuiltinResource(eventsv1.SchemeGroupVersion.WithKind("Event"), namespaceScope, builtinRules[eventsv1.Event]{
		renames: eventRenames,
		check: func(e, old *eventsv1.Event) field.ErrorList {
			if old == nil {
				return checkNewEvent(asCore(e))
			}
			return checkEventUpdate(asCore(e), asCore(old))
		},
	})
	modern.storage = core

	both := []*resource{core, modern}
	for _, res := range both {
		res.createOnUpdate = true
		res.fieldManagers = lazyFieldManagers(res, both, builtinTypeConverter)
		res.allowFieldSelectors("reason", "type")
	}
	for _, f := range strings.Fields("kind namespace name uid apiVersion resourceVersion fieldPath") {
		core.allowFieldSelectors("involvedObject." + f)
		modern.selectable["regarding."+f] = fieldAt("involvedObject." + f)
	}
	core.allowFieldSelectors("reportingComponent")
	core.selectable["source"] = fieldAt("source.component")
	modern.selectable["reportingController"] = fieldAt("reportingComponent")
	return both
}

// checkEvent applies the validation that both APIs share. An Event with an eventTime is of the
// newer style, and has more required fields. As on the real server, errors use the core/v1
// name of every field except the reporting controller, whose name is given as reporterField.
func checkEvent(e *corev1.Event, reporterField string) field.ErrorList {
	var errs field.ErrorList
	if !eventNamespaceIsValid(e) {
		errs = append(errs, field.Invalid(field.NewPath("involvedObject", "namespace"), e.InvolvedObject.Namespace, "does not match event.namespace"))
	}
	if e.EventTime.IsZero() {
		return errs
	}
	const maxWord, maxMessage = 128, 1024
	if e.ReportingController == "" {
		errs = append(errs, field.Required(field.NewPath(reporterField), ""))
	}
	for _, problem := range validation.IsQualifiedName(e.ReportingController) {
		errs = append(errs, field.Invalid(field.NewPath(reporterField), e.ReportingController, problem))
	}
	for name, value := range map[string]string{"reportingInstance": e.ReportingInstance, "action": e.Action, "reason": e.Reason} {
		if value == "" {
			errs = append(errs, field.Required(field.NewPath(name), ""))
		} else if len(value) > maxWord {
			errs = append(errs, field.Invalid(field.NewPath(name), "", fmt.Sprintf("can have at most %d characters", maxWord)))
		}
	}
	if len(e.Message) > maxMessage {
		errs = append(errs, field.Invalid(field.NewPath("message"), "", fmt.Sprintf("can have at most %d characters", maxMessage)))
	}
	return errs
}

// eventNamespaceIsValid reports whether an Event is in a namespace that the real server allows
// for the object that it is about. The rules are looser for an Event that has an eventTime.
func eventNamespaceIsValid(e *corev1.Event) bool {
	hasEventTime := !e.EventTime.IsZero()
	if e.InvolvedObject.Namespace == "" {
		return e.Namespace == metav1.NamespaceDefault || hasEventTime && e.Namespace == metav1.NamespaceSystem
	}
	return hasEventTime || e.InvolvedObject.Namespace == e.Namespace
}

// checkNewEvent validates an Event that is created through events.k8s.io, which forbids the
// deprecated fields.
func checkNewEvent(e *corev1.Event) field.ErrorList {
	errs := append(checkEvent(e, "reportingController"), checkSeries(e.Series)...)
	if e.EventTime.IsZero() {
		errs = append(errs, field.Required(field.NewPath("eventTime"), ""))
	}
	if e.Type != corev1.EventTypeNormal && e.Type != corev1.EventTypeWarning {
		errs = append(errs, field.Invalid(field.NewPath("type"), e.Type, "must be Normal or Warning"))
	}
	deprecatedIsSet := map[string]bool{
		"firstTimestamp": !e.FirstTimestamp.IsZero(),
		"lastTimestamp":  !e.LastTimestamp.IsZero(),
		"count":          e.Count != 0,
		"source":         e.Source != corev1.EventSource{},
	}
	for name, set := range deprecatedIsSet {
		if set {
			errs = append(errs, field.Invalid(field.NewPath(name), "", "needs to be unset"))
		}
	}
	return errs
}

// checkEventUpdate validates an update through events.k8s.io, which lets only the metadata and
// the series change.
func checkEventUpdate(e, old *corev1.Event) field.ErrorList {
	errs := append(checkEvent(e, "reportingController"), checkSeries(e.Series)...)
	now, before := toObject(e).Object, toObject(old).Object
	for _, name := range strings.Fields("involvedObject related reason message source firstTimestamp lastTimestamp count type eventTime action reportingInstance") {
		errs = append(errs, apivalidation.ValidateImmutableField(now[name], before[name], field.NewPath(name))...)
	}
	return append(errs, apivalidation.ValidateImmutableField(e.ReportingController, old.ReportingController, field.NewPath("reportingController"))...)
}

func checkSeries(s *corev1.EventSeries) field.ErrorList {
	var errs field.ErrorList
	if s != nil && s.Count < 2 {
		errs = append(errs, field.Invalid(field.NewPath("series", "count"), s.Count, "should be at least 2"))
	}
	if s != nil && s.LastObservedTime.IsZero() {
		errs = append(errs, field.Required(field.NewPath("series", "lastObservedTime"), ""))
	}
	return errs
}
