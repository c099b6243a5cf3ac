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

// eventResources returns both Event APIs, which are views of the same objects.
func eventResources() []*resource {
	toCore := map[string]string{}
	for core, modern := range eventRenames {
		toCore[modern] = core
	}
	core := builtin(corev1.SchemeGroupVersion.WithKind("Event"), true, typedRules[corev1.Event]{
		validName: path.ValidatePathSegmentName, renames: toCore,
		check: func(e, _ *corev1.Event) field.ErrorList { return checkEvent(e, "reportingComponent") },
	})
	asCore := func(e *eventsv1.Event) *corev1.Event { return typed[corev1.Event](core.from(untyped(e))) }
	modern := builtin(eventsv1.SchemeGroupVersion.WithKind("Event"), true, typedRules[eventsv1.Event]{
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
		res.ownership = fieldManagers(res, both, builtinTypeConverter)
		res.selectBy("reason", "type")
	}
	for _, f := range strings.Fields("kind namespace name uid apiVersion resourceVersion fieldPath") {
		core.selectBy("involvedObject." + f)
		modern.selectable["regarding."+f] = []string{"involvedObject", f}
	}
	core.selectBy("reportingComponent")
	core.selectable["source"] = []string{"source", "component"}
	modern.selectable["reportingController"] = []string{"reportingComponent"}
	return both
}

// checkEvent holds the rules of both APIs. As on the real server, errors use
// core/v1 names for every field but the reporter.
func checkEvent(e *corev1.Event, reporter string) field.ErrorList {
	var errs field.ErrorList
	if !eventIsInItsPlace(e) {
		errs = append(errs, field.Invalid(field.NewPath("involvedObject", "namespace"), e.InvolvedObject.Namespace, "does not match event.namespace"))
	}
	if e.EventTime.IsZero() {
		return errs
	}
	const maxWord, maxMessage = 128, 1024
	if e.ReportingController == "" {
		errs = append(errs, field.Required(field.NewPath(reporter), ""))
	}
	for _, problem := range validation.IsQualifiedName(e.ReportingController) {
		errs = append(errs, field.Invalid(field.NewPath(reporter), e.ReportingController, problem))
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

func eventIsInItsPlace(e *corev1.Event) bool {
	modern := !e.EventTime.IsZero()
	if e.InvolvedObject.Namespace == "" {
		return e.Namespace == metav1.NamespaceDefault || modern && e.Namespace == metav1.NamespaceSystem
	}
	return modern || e.InvolvedObject.Namespace == e.Namespace
}

func checkNewEvent(e *corev1.Event) field.ErrorList {
	errs := append(checkEvent(e, "reportingController"), checkSeries(e.Series)...)
	if e.EventTime.IsZero() {
		errs = append(errs, field.Required(field.NewPath("eventTime"), ""))
	}
	if e.Type != corev1.EventTypeNormal && e.Type != corev1.EventTypeWarning {
		errs = append(errs, field.Invalid(field.NewPath("type"), e.Type, "must be Normal or Warning"))
	}
	for name, set := range map[string]bool{
		"firstTimestamp": !e.FirstTimestamp.IsZero(),
		"lastTimestamp":  !e.LastTimestamp.IsZero(),
		"count":          e.Count != 0,
		"source":         e.Source != corev1.EventSource{},
	} {
		if set {
			errs = append(errs, field.Invalid(field.NewPath(name), "", "needs to be unset"))
		}
	}
	return errs
}

// checkEventUpdate lets only the metadata and the series change.
func checkEventUpdate(e, old *corev1.Event) field.ErrorList {
	errs := append(checkEvent(e, "reportingController"), checkSeries(e.Series)...)
	now, before := untyped(e).Object, untyped(old).Object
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
