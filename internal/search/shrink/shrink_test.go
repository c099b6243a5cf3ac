package shrink_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

func TestShrink(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "shrink")
}

// playWhere returns a Play that deletes wrongly where shows says so, and adds each request to a list. Screening cuts every play short.
func playWhere(requests *[]shrink.Request, shows func(shrink.Request) bool) shrink.Play {
	return func(r shrink.Request) (worker.Outcome, error) {
		*requests = append(*requests, r)
		out := worker.Outcome{CutShort: r.Screened}
		if shows(r) {
			out.Violations = []result.Violation{{Finding: result.WrongDelete}}
		}
		if r.History {
			out.History.Events = []history.Event{{Phase: history.End}}
		}
		return out, nil
	}
}

var _ = Describe("Shrinking a failure of twelve hours", func() {
	failure := shrink.Failure{
		Spec: scenarios.New("long"), Outcome: worker.Outcome{Events: 100_000, Violations: []result.Violation{{Finding: result.WrongDelete}}},
		Goal: func(out *worker.Outcome) *result.Violation { return out.FirstViolation(result.WrongDelete) },
	}
	failure.Spec.Duration = 12 * time.Hour
	var requests []shrink.Request
	BeforeEach(func() { requests = nil })

	DescribeTable("ends on a whole play that shows it, and never plays all twelve",
		func(shows func(shrink.Request) bool) {
			small, out, reproduced := shrink.Shrink(failure, playWhere(&requests, shows))
			Expect(reproduced).To(BeTrue())
			Expect(small.Duration).To(Equal(time.Minute))
			Expect(out).To(And(HaveField("CutShort", false), HaveField("History.Events", HaveLen(1))))
			Expect(requests).To(HaveEach(HaveField("Spec.Duration", BeNumerically("<=", time.Hour))))
		},
		Entry("where screening makes no difference", func(r shrink.Request) bool { return r.Spec.Duration >= time.Minute }),
		Entry("where a screened play shows what the whole wait cures", func(r shrink.Request) bool { return r.Screened || r.Spec.Duration >= time.Minute }),
		Entry("where it comes late in the wait", func(r shrink.Request) bool { return !r.Screened && r.Spec.Duration >= time.Minute }),
	)

	It("says so if it does not show again", func() {
		same, _, reproduced := shrink.Shrink(failure, playWhere(&requests, func(shrink.Request) bool { return false }))
		Expect(reproduced).To(BeFalse())
		Expect(same).To(Equal(failure.Spec))
	})

	It("keeps it as it was found, with no problem, if a shorter play freezes", func() {
		play := playWhere(&requests, func(shrink.Request) bool { return true })
		same, out, reproduced := shrink.Shrink(failure, func(r shrink.Request) (worker.Outcome, error) {
			if r.Spec.Duration < failure.Spec.Duration {
				return worker.Outcome{Problem: &result.Problem{Kind: result.Frozen}}, nil
			}
			return play(r)
		})
		Expect(reproduced).To(BeTrue())
		Expect(same).To(Equal(failure.Spec))
		Expect(out).To(And(HaveField("Problem", BeNil()), HaveField("History.Events", HaveLen(1))))
	})

	It("gives a story even if it shows only in every tenth play", func() {
		_, out, reproduced := shrink.Shrink(failure, playWhere(&requests, func(shrink.Request) bool { return len(requests)%10 == 1 }))
		Expect(reproduced).To(BeTrue())
		Expect(out).To(And(HaveField("CutShort", false), HaveField("History.Events", HaveLen(1))))
	})

	It("repeats, for a second finding, only the play that confirms it", func() {
		play := shrink.Shared(playWhere(&requests, func(shrink.Request) bool { return true }))
		shrink.Shrink(failure, play)
		requests = nil
		shrink.Shrink(failure, play)
		Expect(requests).To(ConsistOf(HaveField("Screened", false)))
	})
})
