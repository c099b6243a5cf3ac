package iteration

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/kube"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// suffixMark, anywhere in a manifest, stands for what sets a copy's names apart.
const suffixMark = "$(SUFFIX)"

// A workload is the user who creates and deletes copies of the target's objects.
type workload struct {
	w *world
	// sets finds an object's set by its kind and name, which are unique among the copies.
	sets map[history.Ref]member
	made int
}

// A set is one copy of the target's objects.
type set struct {
	number, slot, round int
	keys                []kube.Key
	left                int
}

// A member is one object of a set.
type member struct {
	*set
	original string
}

func newWorkload(w *world) *workload { return &workload{w: w, sets: map[history.Ref]member{}} }

func (k *workload) begin() {
	for slot := range k.w.spec.Workload.Objects {
		k.during("workload.createAt", slot, k.w.spec.Workload.CreateAt, func() { k.create(slot, 0) })
	}
}

// during plans an act of the user's, who does nothing once the chaos phase is over.
func (k *workload) during(setting string, slot int, wait scenarios.Range, act func()) {
	if wait.Min == scenarios.Never {
		return
	}
	k.w.sim.After(k.w.sim.Draw(setting, strconv.Itoa(slot), wait), func() {
		if k.w.sim.Chaos() {
			act()
		}
	})
}

func (k *workload) create(slot, round int) {
	k.made++
	s := &set{number: k.made, slot: slot, round: round, left: len(k.w.target.Objects)}
	for i, o := range Copies(k.w.target.Objects, s.suffix()) {
		original := strings.ReplaceAll(k.w.target.Objects[i].GetName(), suffixMark, "")
		k.sets[history.Ref{Kind: o.GetKind(), Name: o.GetName()}] = member{s, original}
		s.keys = append(s.keys, keyOf(o))
		if err := k.w.cluster.create(history.User, o); err != nil {
			k.w.fail(result.SetupFailed, fmt.Errorf("creating %s: %w", refOf(o), err))
			return
		}
	}
	k.during("workload.deleteAfter", slot, k.w.spec.Workload.DeleteAfter, func() {
		for _, key := range s.keys {
			k.w.must(k.w.cluster.remove(history.User, key))
		}
	})
}

// suffix leaves the first copy's names alone: main, main-2, and for replacements main-1-2, main-2-2.
func (s *set) suffix() string {
	switch {
	case s.round > 0:
		return fmt.Sprintf("-%d-%d", s.slot+1, s.round+1)
	case s.slot > 0:
		return fmt.Sprintf("-%d", s.slot+1)
	}
	return ""
}

// place says which set an object belongs to, if any.
func (k *workload) place(o *history.Object) {
	if m, ok := k.sets[history.Ref{Kind: o.Ref.Kind, Name: o.Ref.Name}]; ok {
		o.Set, o.Original = m.number, m.original
	}
}

// went replaces a set once the last of its objects has gone.
func (k *workload) went(ref history.Ref) {
	s, ok := k.sets[history.Ref{Kind: ref.Kind, Name: ref.Name}]
	if !ok {
		return
	}
	if s.left--; s.left == 0 {
		k.during("workload.replaceAfter", s.slot, k.w.spec.Workload.ReplaceAfter, func() { k.create(s.slot, s.round+1) })
	}
}

// tearDown deletes every managed object that is not halted.
func (k *workload) tearDown() {
	state := k.w.current()
	for _, m := range slices.Clone(k.w.cluster.live) {
		if halted, _ := state.Halted(m.state.Ref); !halted {
			k.w.must(k.w.cluster.remove(history.User, m.key))
		}
	}
}

// Copies gives each template's name a suffix. So that references follow, any
// field whose key ends in "name" and that holds one of those names gets it too.
func Copies(templates []*unstructured.Unstructured, suffix string) []*unstructured.Unstructured {
	names := map[string]bool{}
	for _, t := range templates {
		names[t.GetName()] = !strings.Contains(t.GetName(), suffixMark)
	}
	var rename func(key string, value any) any
	rename = func(key string, value any) any {
		switch v := value.(type) {
		case map[string]any:
			renamed := make(map[string]any, len(v))
			for key, field := range v {
				renamed[key] = rename(key, field)
			}
			return renamed
		case []any:
			renamed := make([]any, len(v))
			for i, item := range v {
				renamed[i] = rename(key, item)
			}
			return renamed
		case string:
			if names[v] && (key == "name" || strings.HasSuffix(key, "Name")) {
				return v + suffix
			}
			return strings.ReplaceAll(v, suffixMark, suffix)
		}
		return value
	}
	made := make([]*unstructured.Unstructured, len(templates))
	for i, t := range templates {
		made[i] = &unstructured.Unstructured{Object: rename("", t.Object).(map[string]any)}
	}
	return made
}
