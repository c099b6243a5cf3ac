package controller

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/soaksim/soaksim/sim"
)

type newInformer = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

func (h *Host) orderInformers(build newInformer) newInformer {
	if build == nil {
		build = toolscache.NewSharedIndexInformer
	}
	return func(lw toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		return &orderedInformer{
			SharedIndexInformer: build(lw, example, resync, indexers),
			process:             h.Process,
			kind:                fmt.Sprintf("%T %s", example, example.GetObjectKind().GroupVersionKind().Kind),
		}
	}
}

// An orderedInformer takes map order out of an informer. Initial lists, relists,
// resyncs and cached lists all come out of maps.
type orderedInformer struct {
	toolscache.SharedIndexInformer
	process *sim.Process
	kind    string
}

type registration = toolscache.ResourceEventHandlerRegistration

func (i *orderedInformer) AddEventHandler(h toolscache.ResourceEventHandler) (registration, error) {
	return i.AddEventHandlerWithOptions(h, toolscache.HandlerOptions{})
}

func (i *orderedInformer) AddEventHandlerWithResyncPeriod(h toolscache.ResourceEventHandler, period time.Duration) (registration, error) {
	return i.AddEventHandlerWithOptions(h, toolscache.HandlerOptions{ResyncPeriod: &period})
}

func (i *orderedInformer) AddEventHandlerWithOptions(h toolscache.ResourceEventHandler, o toolscache.HandlerOptions) (registration, error) {
	r, err := i.SharedIndexInformer.AddEventHandlerWithOptions(&orderedHandler{next: h, process: i.process, key: "deliver " + i.kind}, o)
	// The caller asks next whether the handler has synced. Let that race end first.
	i.process.Turn("register "+i.kind, nil)
	return r, err
}

func (i *orderedInformer) GetIndexer() toolscache.Indexer {
	return orderedIndexer{i.SharedIndexInformer.GetIndexer()}
}

type orderedIndexer struct{ toolscache.Indexer }

func (x orderedIndexer) List() []any { return sorted(x.Indexer.List()) }

func (x orderedIndexer) ByIndex(name, value string) ([]any, error) {
	objects, err := x.Indexer.ByIndex(name, value)
	return sorted(objects), err
}

func sorted(objects []any) []any {
	slices.SortFunc(objects, compareObjects)
	return objects
}

func compareObjects(a, b any) int {
	aNamespace, aName := nameOf(a)
	bNamespace, bName := nameOf(b)
	return cmp.Or(cmp.Compare(aNamespace, bNamespace), cmp.Compare(aName, bName))
}

func nameOf(object any) (namespace, name string) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	if o, ok := object.(metav1.Object); ok {
		return o.GetNamespace(), o.GetName()
	}
	return "", ""
}

// An orderedHandler collects the notifications of one instant, and passes them
// on by name, one a turn.
type orderedHandler struct {
	next    toolscache.ResourceEventHandler
	process *sim.Process
	key     string

	mu       sync.Mutex
	queue    []notification
	unsorted bool
	draining bool
}

type notification struct {
	object  any
	deliver func()
}

func (h *orderedHandler) OnAdd(o any, initial bool) { h.push(o, func() { h.next.OnAdd(o, initial) }) }
func (h *orderedHandler) OnUpdate(old, o any)       { h.push(o, func() { h.next.OnUpdate(old, o) }) }
func (h *orderedHandler) OnDelete(o any)            { h.push(o, func() { h.next.OnDelete(o) }) }

func (h *orderedHandler) push(object any, deliver func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.queue = append(h.queue, notification{object, deliver})
	h.unsorted = true
	if !h.draining {
		h.draining = true
		go h.drain()
	}
}

func (h *orderedHandler) drain() {
	for more := true; more && h.process.Turn(h.key, nil); {
		h.first().deliver()
		h.mu.Lock()
		more = len(h.queue) > 0
		h.draining = more
		h.mu.Unlock()
	}
}

func (h *orderedHandler) first() notification {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.unsorted {
		slices.SortStableFunc(h.queue, func(a, b notification) int { return compareObjects(a.object, b.object) })
		h.unsorted = false
	}
	n := h.queue[0]
	h.queue = h.queue[1:]
	return n
}
