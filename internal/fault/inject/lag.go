package inject

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
)

// DrawLag draws one delay from r, the scenario's range for a lag. The subject is what the
// delay is drawn for, such as an object's name.
func DrawLag(s *recording.Sim, lag fault.Lag, subject string, r scenarios.Range) time.Duration {
	if lag.ChaosOnly && !s.InChaos() {
		return 0
	}
	return s.Draw(lag.Setting, subject, r)
}

// SwarmLags returns the spec of one iteration of a swarm, in which the seed has switched off about half of the lags.
func SwarmLags(s *recording.Sim, spec scenarios.Spec) scenarios.Spec {
	for _, lag := range fault.Lags() {
		if lag.Swarmed && s.Chance(swarmChoice, lag.Setting, 0.5) {
			SwitchOff(&spec, lag)
		}
	}
	return spec
}

// WasSwitchedOff reports whether SwarmLags switched a lag off in the iteration that gave this history.
func WasSwitchedOff(h history.History, lag fault.Lag) bool {
	return slices.Contains(h.Choices, history.Choice{What: swarmChoice, Whom: lag.Setting, Value: 1})
}

// SwitchOff sets a lag to zero in a spec. A lag that the spec leaves out stays left out.
func SwitchOff(spec *scenarios.Spec, lag fault.Lag) {
	if r := RangeOf(spec, lag); r != nil {
		*r = scenarios.Range{}
	}
}

// RangeOf returns the field of a spec that holds a lag's range, or nil if the field is
// optional and left out. Changing the result changes this spec, and no copy of it.
func RangeOf(spec *scenarios.Spec, lag fault.Lag) *scenarios.Range {
	value := reflect.ValueOf(spec).Elem()
	for name := range strings.SplitSeq(lag.Setting, ".") {
		value = fieldByYAMLName(value, name)
	}
	optional, isOptional := value.Addr().Interface().(**scenarios.Range)
	if !isOptional {
		return value.Addr().Interface().(*scenarios.Range)
	}
	if *optional != nil {
		// Copies of the spec share the old pointer, so this spec gets one of its own.
		*optional = new(**optional)
	}
	return *optional
}

// fieldByYAMLName returns the field of a struct that has this name in a scenario file.
func fieldByYAMLName(parent reflect.Value, name string) reflect.Value {
	for field, value := range parent.Fields() {
		if field.Tag.Get("yaml") == name {
			return value
		}
	}
	panic("inject: a lag names the unknown field " + name)
}
