package audit_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/soak"
)

const (
	seeds = 20
	// giveUpAfter is the length of a round. A swarm that has not found the bug by then is said to have needed that many plays.
	giveUpAfter = 500
)

// playsUntilPanic returns how many plays the swarm needs to reach a target's planted bug, for each seed.
func playsUntilPanic(c audit.Config, guided bool, limit int) []int {
	needed := make([]int, seeds)
	for seed := range needed {
		ctx, stop := context.WithCancel(context.Background())
		c.Settings.Seed = int64(seed)
		c.OnPlayed = func(p audit.Played) {
			Expect(p.Problem).To(BeNil())
			needed[seed] = p.Number
			if slices.Contains(p.Findings(), result.Panic) {
				stop()
			}
		}
		audit.Swarm(ctx, c, limit, guided)
		stop()
	}
	slices.Sort(needed)
	return needed
}

var _ = DescribeTable("Guidance finds in fewer plays than the blind swarm a bug that needs", Label("bulk"),
	func(t *soak.Target) {
		c := configFor(t)
		// A play that leaks waits this out, and these controllers need no more.
		c.Settings.Settle = 2 * time.Minute
		guided := playsUntilPanic(c, true, giveUpAfter)
		// To see that it needs more, the blind swarm need not be played to the end.
		blind := playsUntilPanic(c, false, min(giveUpAfter, guided[seeds/2]+1))
		GinkgoWriter.Printf("%s\n  guided: %v\n  blind:  %v\n", t.Name, guided, blind)
		Expect(guided[seeds-1]).To(BeNumerically("<", giveUpAfter), "every seed finds it")
		Expect(guided[seeds/2]).To(BeNumerically("<", blind[seeds/2]), "the medians")
	},
	Entry("an edit, a failed update and a delete", retiring),
	Entry("a failed create, a restart and a failed list", searching),
	Entry("a vanished resource, a failed update and an edit", repairing),
)
