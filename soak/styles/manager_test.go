package styles_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

// startedWith replaces the way in which the operator is added to the manager.
func startedWith(start func(*operator) error) style {
	return behaves(func(op *operator) { op.start = func() error { return start(op) } })
}

// ownLogger is a logger that has nothing to do with the manager's.
func ownLogger() logr.Logger { return funcr.New(func(_, _ string) {}, funcr.Options{}) }

// unmanaged returns a controller with a logger of its own, which has not been added to the manager.
func unmanaged(op *operator) (controller.Controller, error) {
	c, err := newUnmanaged(op.mgr, controller.Options{Reconciler: op, SkipNameValidation: new(true)})
	if err != nil {
		return nil, err
	}
	return c, c.Watch(source.Kind[client.Object](op.mgr.GetCache(), newObject(op.kind).Unstructured, &handler.EnqueueRequestForObject{}))
}

// newUnmanaged compiles on every version of controller-runtime. Before v0.21 the constructor takes a manager,
// and the options have no Logger.
func newUnmanaged(mgr manager.Manager, o controller.Options) (controller.Controller, error) {
	switch construct := any(controller.NewUnmanaged).(type) {
	case func(string, controller.Options) (controller.Controller, error):
		reflect.ValueOf(&o).Elem().FieldByName("Logger").Set(reflect.ValueOf(ownLogger()))
		return construct("by-hand", o)
	case func(string, manager.Manager, controller.Options) (controller.Controller, error):
		o.LogConstructor = func(*reconcile.Request) logr.Logger { return ownLogger() }
		return construct("by-hand", mgr, o)
	}
	return nil, errors.ErrUnsupported
}

func withLogConstructor(op *operator) error {
	return op.builder().Named("worker").WithLogConstructor(func(*reconcile.Request) logr.Logger { return ownLogger() }).Complete(op)
}

// withRequests starts the operator with a type of request of its own.
func withRequests[T comparable](op *operator, toRequest func(client.ObjectKey) T, toKey func(T) client.ObjectKey) error {
	enqueue := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []T { return []T{toRequest(client.ObjectKeyFromObject(o))} })
	return builder.TypedControllerManagedBy[T](op.mgr).Named("typed").Watches(newObject(op.kind).Unstructured, enqueue).
		Complete(reconcile.TypedFunc[T](func(ctx context.Context, request T) (reconcile.Result, error) {
			return op.Reconcile(ctx, reconcile.Request{NamespacedName: toKey(request)})
		}))
}

var loggerStyles = map[string]style{
	"a LogConstructor": startedWith(withLogConstructor),
	"a LogConstructor that leaves out the name": startedWith(func(op *operator) error {
		return op.builder().WithLogConstructor(func(*reconcile.Request) logr.Logger { return op.mgr.GetLogger().WithName("machines") }).Complete(op)
	}),
	"a text for its requests": startedWith(func(op *operator) error {
		return withRequests(op, func(key client.ObjectKey) string { return key.Name }, func(name string) client.ObjectKey { return client.ObjectKey{Namespace: "default", Name: name} })
	}),
	"a struct of its own for its requests": startedWith(func(op *operator) error {
		type request struct {
			cluster string
			key     client.ObjectKey
		}
		return withRequests(op, func(key client.ObjectKey) request { return request{cluster: "here", key: key} }, func(r request) client.ObjectKey { return r.key })
	}),
	"a Logger": startedWith(func(op *operator) error {
		c, err := unmanaged(op)
		return cmp.Or(err, op.mgr.Add(c))
	}),
	"a logger that it puts in the context of a goroutine": behaves(func(op *operator) {
		converge := op.converge
		op.converge = func(ctx context.Context, o object) error {
			if o.status("vm") != "" {
				return converge(ctx, o)
			}
			done := make(chan error)
			go func() { done <- converge(logr.NewContext(ctx, ownLogger()), o) }()
			return <-done
		}
	}),
	"a logger to which it copies the reconcile's ID": behaves(func(op *operator) {
		converge := op.converge
		op.converge = func(ctx context.Context, o object) error {
			return converge(logr.NewContext(ctx, op.mgr.GetLogger().WithValues("reconcileID", controller.ReconcileIDFromContext(ctx))), o)
		}
	}),
}

var panicsWhenDeleted = behaves(func(op *operator) {
	var once sync.Once
	op.release = inOrder(func(context.Context, object) error {
		once.Do(func() { panic("boom") })
		return nil
	}, op.release)
})

func loggerEntries() []TableEntry {
	var entries []TableEntry
	for _, name := range slices.Sorted(maps.Keys(loggerStyles)) {
		entries = append(entries, Entry(name, newTarget(withoutTokens, panicsWhenDeleted, loggerStyles[name])))
	}
	return entries
}

var _ = DescribeTable("duplicates and panics are found in a controller that has",
	func(t *soak.Target) {
		shows(t, lostCreate, "leak: .*made for Machine/main", "duplicate", "panic: .*boom")
	},
	loggerEntries(),
)

var (
	// namesakes has a Machine and a Fleet of one name, whose controllers say nothing of their kinds.
	namesakes = newTarget(startedWith(withLogConstructor), withFleets(soak.Kind{Field: "status.vm"}, func(op *operator) {
		op.start = func() error { return withLogConstructor(op) }
	}))
	startedByHand = newTarget(startedWith(func(op *operator) error {
		c, err := unmanaged(op)
		return cmp.Or(err, op.mgr.Add(manager.RunnableFunc(c.Start)))
	}))
)

var _ = Describe("a controller with its own logger", func() {
	It("is told apart from another whose objects have the same names", func() {
		Expect(run(namesakes, calm)).To(And(HaveField("Passed", true), HaveField("Kinds", HaveEach(HaveField("Creates", 10)))))
	})

	It("gets no verdict if the manager never sees it", func() {
		r := run(startedByHand, calm)
		Expect(r.Verdict).To(Equal(result.Undecided))
		Expect(r.Problems).To(ConsistOf(HaveField("Message", ContainSubstring("logger of its own"))))
	})
})

// alsoRuns adds a runnable that calls check every 20 seconds, and stops the manager with its first error.
func alsoRuns(check func(ctx context.Context, op *operator, age time.Duration) error) style {
	return behaves(func(op *operator) {
		started := time.Now()
		_ = op.mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			for {
				select {
				case <-ctx.Done():
					return nil
				case <-time.After(20 * time.Second):
				}
				if err := check(ctx, op, time.Since(started)); err != nil {
					return err
				}
			}
		}))
	})
}

func failsAfter(limit time.Duration) style {
	return alsoRuns(func(_ context.Context, _ *operator, age time.Duration) error {
		if age > limit {
			return errors.New("worn out")
		}
		return nil
	})
}

var _ = DescribeTable("a manager that stops with an error",
	func(t *soak.Target, fault string, want result.Verdict) {
		Expect(run(t, "faults: ["+fault+"]").Verdict).To(Equal(want))
	},
	Entry("is excused by the fault that caused it", newTarget(alsoRuns(func(ctx context.Context, op *operator, _ time.Duration) error {
		_, err := op.Cloud.List(ctx, fakecloud.Query{Kind: "vm"})
		return err
	})), "{kind: outage, at: 1m, for: 3m}", result.Passed),
	Entry("is not excused by one long ago", newTarget(failsAfter(5*time.Minute)), "{kind: error, op: cloud.create, nth: 1}", result.Undecided),
	Entry("is not excused by edits", newTarget(failsAfter(2*time.Minute)), "{kind: edit, at: 10s, every: 30s}", result.Undecided),
	Entry("is not excused by faults that only coincide with it", newTarget(failsAfter(3*time.Minute)), "{kind: outage, op: cloud.list, at: 10s, for: 1s, every: 30s}", result.Undecided),
	Entry("is not excused by one that hit an earlier process", newTarget(failsAfter(time.Second)), "{kind: crash, at: 5s}", result.Undecided),
)

func renewsWithin(deadline time.Duration) *soak.Target {
	return newTarget(style{target: func(t *soak.Target) {
		t.Manager = func(o *manager.Options) { o.LeaseDuration, o.RenewDeadline = new(deadline+5*time.Second), &deadline }
	}})
}

var _ = DescribeTable("a leader that wakes from a pause works on for up to its RenewDeadline",
	func(t *soak.Target, longest OmegaMatcher) {
		var overlaps []time.Duration
		for seed := range int64(8) {
			spec := specOf("duration: 6m\ncontroller: {leaderElection: true}\nfaults: [{kind: pause, at: 1m, for: 2m}]")
			spec.Seed = seed
			events := eventsOf(t, spec)
			exit := slices.IndexFunc(events, func(e history.Event) bool { return e.Process == history.Exited })
			overlaps = append(overlaps, events[exit].At-3*time.Minute)
		}
		Expect(slices.Max(overlaps)).To(longest)
	},
	Entry("of 10 s by default", correct, BeNumerically("~", 7*time.Second, 3*time.Second)),
	Entry("of 50 s if it says so", renewsWithin(50*time.Second), BeNumerically("~", 35*time.Second, 15*time.Second)),
)

// playsVariable names a file in which freezesInPlay counts the plays of all worker processes.
const playsVariable = "SOAKSIM_TEST_PLAYS"

// freezesInPlay spins for ever from the nth play on, in whichever OS process that is.
func freezesInPlay(nth int) style {
	return behaves(func(*operator) {
		path := os.Getenv(playsVariable)
		plays, _ := os.ReadFile(path) // The first play finds no file.
		_ = os.WriteFile(path, append(plays, '.'), 0o600)
		for len(plays)+1 >= nth {
			runtime.Gosched()
		}
	})
}

var _ = DescribeTable("a freeze is reported as one, and at once,",
	func(t *soak.Target, plays int) {
		path := filepath.Join(GinkgoT().TempDir(), "plays")
		GinkgoT().Setenv(playsVariable, path)
		GinkgoT().Setenv("SOAKSIM_STALL_TIMEOUT", "2s")
		spec := specOf(calm)
		spec.Iterations = 1
		r := runSpec(t, spec)
		Expect(r.Problems).To(ConsistOf(HaveField("Kind", result.Frozen)))
		Expect(r.Failures).NotTo(ContainElement(HaveField("Flaky", true)))
		Expect(os.ReadFile(path)).To(HaveLen(plays))
	},
	Entry("in the second play that checks a seed", newTarget(freezesInPlay(2)), 2),
	Entry("in the replay of a failure", newTarget(neverDeletes, freezesInPlay(3)), 3),
)
