package audit_test

import (
	"context"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
)

// leaky is the bundled runtime, with its own settings for a scenario that gives none.
var leaky = bundled.Target()

var _ = Describe("Screening", func() {
	// search audits the leaky target. Each play goes through change, and cutShort counts those that the search has taken as they were.
	search := func(change func(shrink.Request, shrink.Play) (worker.Outcome, error)) (causes []result.Cause, cutShort int) {
		c := configFor(leaky)
		settings := leaky.Settings
		settings.Replicas, settings.RestartDelay = c.Settings.Controller.Replicas, c.Settings.Controller.RestartDelay
		c.Settings.Controller, c.Budget = settings, 1000
		replay := c.Replay
		c.Replay = func(ctx context.Context, r shrink.Request) (worker.Outcome, error) {
			return change(r, func(r shrink.Request) (worker.Outcome, error) { return replay(ctx, r) })
		}
		c.Play = func(ctx context.Context, _ int, r shrink.Request) (worker.Outcome, error) { return c.Replay(ctx, r) }
		c.OnPlayed = func(p audit.Played) {
			if p.CutShort {
				cutShort++
			}
		}
		_, causes = audit.Search(context.Background(), c)
		return causes, cutShort
	}

	It("spares most leaks their wait, and changes no cause and no story", func() {
		screened, cutShort := search(func(r shrink.Request, play shrink.Play) (worker.Outcome, error) { return play(r) })
		whole, none := search(func(r shrink.Request, play shrink.Play) (worker.Outcome, error) {
			r.Screened = false
			return play(r)
		})
		Expect(cutShort).To(BeNumerically(">", 10))
		Expect(none).To(BeZero())
		Expect(screened).To(ContainElement(HaveField("Finding", result.Leak)))
		Expect(screened).To(Equal(whole))
	})

	// late makes a controller seem to do something late in the wait for a leak.
	late := func(do func(*worker.Outcome)) func(shrink.Request, shrink.Play) (worker.Outcome, error) {
		return func(r shrink.Request, play shrink.Play) (worker.Outcome, error) {
			out, err := play(r)
			if !out.CutShort && out.FirstViolation(result.Leak) != nil {
				do(&out)
			}
			return out, err
		}
	}

	It("blames no controller that cleans up late", func() {
		var cleanedUp atomic.Bool
		causes, cutShort := search(late(func(out *worker.Outcome) {
			cleanedUp.Store(true)
			out.Violations, out.Outline.Manners, out.Outline.Ruts = nil, nil, nil
		}))
		Expect(cleanedUp.Load()).To(BeTrue())
		Expect(causes).NotTo(ContainElement(HaveField("Finding", result.Leak)))
		Expect(cutShort).To(BeZero())
	})

	It("misses no harm that comes late", func() {
		causes, _ := search(late(func(out *worker.Outcome) {
			out.Violations = append(out.Violations, result.Violation{Finding: result.WrongDelete, Object: out.FirstViolation(result.Leak).Object})
			out.Outline.Manners, out.Outline.Ruts = append(out.Outline.Manners, ""), append(out.Outline.Ruts, "")
		}))
		Expect(causes).To(ContainElement(And(HaveField("Finding", result.WrongDelete), HaveField("Story.Flaky", false))))
	})
})
