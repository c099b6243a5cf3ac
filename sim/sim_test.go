package sim_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/sim"
)

// A fixture is a Sim with one process, and a server that notes what takes effect.
type fixture struct {
	*sim.Sim
	process *sim.Process
	served  []string
	// effect is what goes wrong with each call.
	effect sim.FaultEffect
}

func simulate(t *testing.T, seed int64, arrange func(*fixture)) (b *fixture) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b = &fixture{Sim: sim.New(sim.Config{Seed: seed})}
		b.process = b.StartProcess("p#1")
		arrange(b)
		b.After(time.Hour, b.Stop)
		NewWithT(t).Expect(b.Run()).To(Succeed())
	})
	return b
}

func (b *fixture) call(ctx context.Context, name string) error {
	return b.process.Call(ctx, sim.Call{
		Argument: name,
		Latency:  sim.Range{Min: 2 * time.Second, Max: 2 * time.Second},
		Arrive:   func() sim.FaultEffect { return b.effect },
		Serve:    func() { b.served = append(b.served, fmt.Sprint(name, "@", b.Now())) },
	})
}

func (b *fixture) pause(d time.Duration) {
	b.process.Pause()
	b.After(d, b.process.Resume)
}

func TestTheSeedAloneOrdersSimultaneousCalls(t *testing.T) {
	order := func(seed int64) string {
		return strings.Join(simulate(t, seed, func(b *fixture) {
			for name := range map[string]bool{"a": true, "b": true, "c": true, "d": true, "e": true} {
				go func() { _ = b.call(context.Background(), name) }()
			}
		}).served, " ")
	}
	g := NewWithT(t)
	for range 50 {
		g.Expect(order(1)).To(Equal(order(1)))
	}
	g.Expect([]string{order(2), order(3)}).To(ContainElement(Not(Equal(order(1)))))
}

func TestFaultEffects(t *testing.T) {
	for name, c := range map[string]struct {
		effect func(*fixture) sim.FaultEffect
		served []string
		err    error
		took   time.Duration
	}{
		"none":         {func(*fixture) sim.FaultEffect { return sim.FaultEffect{} }, []string{"x@1s"}, nil, 2 * time.Second},
		"error":        {func(*fixture) sim.FaultEffect { return sim.FaultEffect{Error: sim.ErrRejected} }, nil, sim.ErrRejected, 2 * time.Second},
		"lost reply":   {func(*fixture) sim.FaultEffect { return sim.FaultEffect{LoseReply: true} }, []string{"x@1s"}, sim.ErrAmbiguous, 2 * time.Second},
		"late request": {func(*fixture) sim.FaultEffect { return sim.FaultEffect{RequestDelay: 5 * time.Second} }, []string{"x@6s"}, nil, 7 * time.Second},
		"late reply":   {func(*fixture) sim.FaultEffect { return sim.FaultEffect{ReplyDelay: 5 * time.Second} }, []string{"x@1s"}, nil, 7 * time.Second},
		"caller gives up": {func(*fixture) sim.FaultEffect { return sim.FaultEffect{RequestDelay: time.Minute} },
			[]string{"x@1m1s"}, context.DeadlineExceeded, 10 * time.Second},
		"crash before": {func(b *fixture) sim.FaultEffect { return sim.FaultEffect{Before: []func(){b.process.Kill}} },
			nil, sim.ErrKilled, 2 * time.Second},
		"crash after": {func(b *fixture) sim.FaultEffect { return sim.FaultEffect{After: []func(){b.process.Kill}} },
			[]string{"x@1s"}, sim.ErrKilled, 2 * time.Second},
		"pause past the deadline": {func(b *fixture) sim.FaultEffect {
			return sim.FaultEffect{Before: []func(){func() { b.pause(time.Minute) }}}
		},
			[]string{"x@1m1s"}, context.DeadlineExceeded, 61 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			var took time.Duration
			b := simulate(t, 1, func(b *fixture) {
				b.effect = c.effect(b)
				go func() {
					ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
					defer cancel()
					began := time.Now()
					err = b.call(ctx, "x")
					took = time.Since(began)
				}()
			})
			NewWithT(t).Expect([]any{b.served, fmt.Sprint(err), took, b.Busy()}).To(Equal([]any{c.served, fmt.Sprint(c.err), c.took, false}))
		})
	}
}

func TestADeadProcessWritesNothingUnderADetachedContext(t *testing.T) {
	var err error
	b := simulate(t, 1, func(b *fixture) {
		go func() {
			<-b.process.Context().Done()
			err = b.call(context.Background(), "last words")
		}()
		b.After(time.Second, b.process.Kill)
	})
	NewWithT(t).Expect(b.served).To(BeEmpty())
	NewWithT(t).Expect(err).To(MatchError(sim.ErrKilled))
}

func TestAStoppingProcessStillWrites(t *testing.T) {
	b := simulate(t, 1, func(b *fixture) {
		go func() {
			<-b.process.Context().Done()
			_ = b.call(context.Background(), "last words")
		}()
		b.After(time.Second, b.process.Terminate)
	})
	NewWithT(t).Expect(b.served).To(ConsistOf("last words@2s"))
}

func TestAKilledProcessDoesNothing(t *testing.T) {
	var results []bool
	b := simulate(t, 1, func(b *fixture) {
		go func() {
			for _, name := range []string{"alive", "dead"} {
				results = append(results, b.process.Do("", func() { b.served = append(b.served, name) }))
				time.Sleep(time.Minute)
			}
		}()
		b.After(time.Second, b.process.Kill)
	})
	NewWithT(t).Expect(b.served).To(ConsistOf("alive"))
	NewWithT(t).Expect(results).To(Equal([]bool{true, false}))
}

func TestOverlappingPausesEndWithTheLast(t *testing.T) {
	b := simulate(t, 1, func(b *fixture) {
		b.pause(time.Minute)
		b.pause(2 * time.Minute)
		go func() { _ = b.call(context.Background(), "x") }()
	})
	NewWithT(t).Expect(b.served).To(ConsistOf("x@2m1s"))
}

func TestAnErrorFromOnStepEndsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		enough := errors.New("enough")
		s := sim.New(sim.Config{OnStep: func() error { return enough }})
		NewWithT(t).Expect(s.Run()).To(MatchError(enough))
	})
}

func TestDoAtOnceServesAGoroutineThatHoldsAContendedMutex(t *testing.T) {
	g := NewWithT(t)
	var lock sync.Mutex
	b := simulate(t, 1, func(b *fixture) {
		for range 2 {
			go func() {
				time.Sleep(time.Minute)
				lock.Lock()
				defer lock.Unlock()
				runtime.Gosched() // This lets the other goroutine come to wait on the mutex.
				b.process.DoAtOnce(func() {
					b.After(time.Second, func() { b.served = append(b.served, b.Now().String()) })
				})
			}()
		}
	})
	g.Expect(b.served).To(Equal([]string{"1m1s", "1m1s"}))
}

func TestDoAtOnceDoesNothingForADeadProcess(t *testing.T) {
	g := NewWithT(t)
	done := true
	b := simulate(t, 1, func(b *fixture) {
		b.After(time.Second, b.process.Kill)
		go func() {
			time.Sleep(time.Minute)
			done = b.process.DoAtOnce(func() { b.served = append(b.served, "too late") })
		}()
	})
	g.Expect(done).To(BeFalse())
	g.Expect(b.served).To(BeEmpty())
}
