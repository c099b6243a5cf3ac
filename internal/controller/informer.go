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

	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/internal/iteration/recording"
)

// An informerConstructor has the type of cache.Options.NewInformer.
type informerConstructor = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// orderInformers wraps an informer constructor, which may be nil for the default one, so that it returns
// an orderedInformer.
func (h *Host) orderInformers(build informerConstructor) informerConstructor {
	if build == nil {
		build = toolscache.NewSharedIndexInformer
	}
	return func(lw toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		return withHandlerOptions(&orderedInformer{
			SharedIndexInformer: build(lw, example, resync, indexers),
			process:             h.Process,
			kind:                fmt.Sprintf("%T %s", example, example.GetObjectKind().GroupVersionKind().Kind),
		})
	}
}

// An orderedInformer hands out objects in the order of their names. An ordinary informer takes initial
// lists, relists, resyncs and cached lists out of Go maps, whose order differs from run to run.
type orderedInformer struct {
	toolscache.SharedIndexInformer
	process *recording.Process
	kind    string
}

type registration = toolscache.ResourceEventHandlerRegistration

func (i *orderedInformer) AddEventHandler(h toolscache.ResourceEventHandler) (registration, error) {
	defer i.waitForRegistration()
	return i.SharedIndexInformer.AddEventHandler(i.ordered(h))
}

func (i *orderedInformer) AddEventHandlerWithResyncPeriod(h toolscache.ResourceEventHandler, period time.Duration) (registration, error) {
	defer i.waitForRegistration()
	return i.SharedIndexInformer.AddEventHandlerWithResyncPeriod(i.ordered(h), period)
}

// ordered puts a handler behind an orderedHandler.
func (i *orderedInformer) ordered(h toolscache.ResourceEventHandler) toolscache.ResourceEventHandler {
	return &orderedHandler{next: h, process: i.process, key: "deliver " + i.kind}
}

// waitForRegistration is called once a handler has been added. The caller asks next whether the handler has synced,
// which races with the informer's goroutines. Waiting until those are blocked gives the same answer in each run.
func (i *orderedInformer) waitForRegistration() { i.process.Do("register "+i.kind, nil) }

func (i *orderedInformer) GetIndexer() toolscache.Indexer {
	return orderedIndexer{i.SharedIndexInformer.GetIndexer()}
}

// An orderedIndexer sorts what is listed from an informer's cache.
type orderedIndexer struct{ toolscache.Indexer }

func (x orderedIndexer) List() []any { return sortByName(x.Indexer.List()) }

func (x orderedIndexer) ByIndex(name, value string) ([]any, error) {
	objects, err := x.Indexer.ByIndex(name, value)
	return sortByName(objects), err
}

func sortByName(objects []any) []any {
	slices.SortFunc(objects, compareObjects)
	return objects
}

func compareObjects(a, b any) int {
	aNamespace, aName := nameOf(a)
	bNamespace, bName := nameOf(b)
	return cmp.Or(cmp.Compare(aNamespace, bNamespace), cmp.Compare(aName, bName))
}

// nameOf returns the name of an object in an informer's store, or of the deleted one that a tombstone
// stands for.
func nameOf(object any) (namespace, name string) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	if o, ok := object.(metav1.Object); ok {
		return o.GetNamespace(), o.GetName()
	}
	return "", ""
}

// An orderedHandler collects the notifications of one instant, and passes them on to the real handler in
// the order of their objects' names, one in each step of the scheduler.
type orderedHandler struct {
	next    toolscache.ResourceEventHandler
	process *recording.Process
	// key orders this handler's deliveries among those of the process's other handlers.
	key string

	mu    sync.Mutex
	queue []notification
	// unsorted is set if the queue has grown since it was sorted, and draining while a goroutine is delivering
	// it.
	unsorted bool
	draining bool
}

// A notification is one call of the real handler that has yet to be made.
type notification struct {
	object  any
	deliver func()
}

func (h *orderedHandler) OnAdd(o any, initial bool) {
	h.enqueue(o, func() { h.next.OnAdd(o, initial) })
}
func (h *orderedHandler) OnUpdate(old, o any) { h.enqueue(o, func() { h.next.OnUpdate(old, o) }) }
func (h *orderedHandler) OnDelete(o any)      { h.enqueue(o, func() { h.next.OnDelete(o) }) }

// enqueue queues a notification, and starts a goroutine to deliver the queue if none is doing so.
func (h *orderedHandler) enqueue(object any, deliver func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.queue = append(h.queue, notification{object: object, deliver: deliver})
	h.unsorted = true
	if !h.draining {
		h.draining = true
		go h.deliverQueued()
	}
}

// deliverQueued delivers notifications until the queue is empty or the process is dead.
func (h *orderedHandler) deliverQueued() {
	for h.process.Do(h.key, nil) {
		next := h.popFirstByName()
		namespace, name := nameOf(next.object)
		instrument.SeedGoroutine(h.key+namespace+name, 0)
		next.deliver()
		h.mu.Lock()
		more := len(h.queue) > 0
		h.draining = more
		h.mu.Unlock()
		if !more {
			return
		}
	}
}

func (h *orderedHandler) popFirstByName() notification {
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
