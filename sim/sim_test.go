package sim_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A bench is a Sim with one process, and a server that notes what takes effect.
type bench struct {
	*sim.Sim
	process *sim.Process
	served  []string
}

func simulate(t *testing.T, seed int64, arrange func(*bench)) (b *bench) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b = &bench{Sim: sim.New(seed)}
		b.process = b.Start("p#1")
		arrange(b)
		b.After(time.Hour, b.Stop)
		NewWithT(t).Expect(b.Run()).To(Succeed())
	})
	return b
}

func (b *bench) call(ctx context.Context, name string) error {
	return b.process.Call(ctx, sim.Request{
		Call: &history.Call{Op: history.CloudCreate, Name: name}, Latency: scenarios.Fixed(2 * time.Second),
		Serve: func(*history.Call) { b.served = append(b.served, fmt.Sprint(name, "@", b.Now())) },
	})
}

func TestTheSeedAloneOrdersSimultaneousCalls(t *testing.T) {
	order := func(seed int64) string {
		return strings.Join(simulate(t, seed, func(b *bench) {
			for name := range map[string]bool{"a": true, "b": true, "c": true, "d": true, "e": true} {
				b.process.Go(func() { _ = b.call(context.Background(), name) })
			}
		}).served, " ")
	}
	g := NewWithT(t)
	for range 50 {
		g.Expect(order(1)).To(Equal(order(1)))
	}
	g.Expect([]string{order(2), order(3)}).To(ContainElement(Not(Equal(order(1)))))
}

func TestBlows(t *testing.T) {
	for name, c := range map[string]struct {
		blow   func(*bench) sim.Blow
		served []string
		err    error
		took   time.Duration
	}{
		"none":         {func(*bench) sim.Blow { return sim.Blow{} }, []string{"x@1s"}, nil, 2 * time.Second},
		"error":        {func(*bench) sim.Blow { return sim.Blow{Fail: sim.ErrRejected} }, nil, sim.ErrRejected, 2 * time.Second},
		"lost reply":   {func(*bench) sim.Blow { return sim.Blow{LoseReply: true} }, []string{"x@1s"}, sim.ErrAmbiguous, 2 * time.Second},
		"late request": {func(*bench) sim.Blow { return sim.Blow{Hold: 5 * time.Second} }, []string{"x@6s"}, nil, 7 * time.Second},
		"late reply":   {func(*bench) sim.Blow { return sim.Blow{Late: 5 * time.Second} }, []string{"x@1s"}, nil, 7 * time.Second},
		"caller gives up": {func(*bench) sim.Blow { return sim.Blow{Hold: time.Minute} },
			[]string{"x@1m1s"}, context.DeadlineExceeded, 10 * time.Second},
		"crash before": {func(b *bench) sim.Blow { return sim.Blow{Before: []func(){func() { b.process.End(history.Crashed) }}} },
			nil, sim.ErrCutOff, 2 * time.Second},
		"crash after": {func(b *bench) sim.Blow { return sim.Blow{After: []func(){func() { b.process.End(history.Crashed) }}} },
			[]string{"x@1s"}, sim.ErrCutOff, 2 * time.Second},
		"pause past the deadline": {func(b *bench) sim.Blow { return sim.Blow{Before: []func(){func() { b.process.Pause(time.Minute) }}} },
			[]string{"x@1m1s"}, context.DeadlineExceeded, 61 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			var took time.Duration
			b := simulate(t, 1, func(b *bench) {
				b.Strike = func(*sim.Process, *history.Call) sim.Blow { return c.blow(b) }
				b.process.Go(func() {
					ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
					defer cancel()
					began := time.Now()
					err = b.call(ctx, "x")
					took = time.Since(began)
				})
			})
			NewWithT(t).Expect([]any{b.served, fmt.Sprint(err), took, b.Busy()}).To(Equal([]any{c.served, fmt.Sprint(c.err), c.took, false}))
		})
	}
}

func TestADeadProcessWritesNothingUnderADetachedContext(t *testing.T) {
	var err error
	b := simulate(t, 1, func(b *bench) {
		b.process.Go(func() {
			<-b.process.Context().Done()
			err = b.call(context.Background(), "last words")
		})
		b.After(time.Second, func() { b.process.End(history.Crashed) })
	})
	NewWithT(t).Expect(b.served).To(BeEmpty())
	NewWithT(t).Expect(err).To(MatchError(sim.ErrCutOff))
}

func TestAStoppingProcessStillWrites(t *testing.T) {
	b := simulate(t, 1, func(b *bench) {
		b.process.Go(func() {
			<-b.process.Context().Done()
			_ = b.call(context.Background(), "last words")
		})
		b.After(time.Second, b.process.Terminate)
	})
	NewWithT(t).Expect(b.served).To(ConsistOf("last words@2s"))
}

func TestAGoroutineKnowsItsProcess(t *testing.T) {
	var inside, outside *sim.Process
	b := simulate(t, 1, func(b *bench) {
		b.process.Go(func() { go func() { inside = b.Caller() }() })
		outside = b.Caller()
	})
	NewWithT(t).Expect(inside).To(BeIdenticalTo(b.process))
	NewWithT(t).Expect(outside).To(BeNil())
}

func TestAnEndlessHistoryIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := sim.New(1)
		var loop func()
		loop = func() {
			for range 1000 {
				s.Record(history.Event{})
			}
			s.After(0, loop)
		}
		loop()
		NewWithT(t).Expect(s.Run()).To(MatchError(sim.ErrLimit))
	})
}
