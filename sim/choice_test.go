package sim_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/sim"
)

// seeded returns a Sim that is only asked for choices, and so needs no bubble.
func seeded(seed int64) *sim.Sim { return sim.New(sim.Config{Seed: seed, RealTime: true}) }

func draws(r sim.Range) []time.Duration {
	s := seeded(1)
	all := make([]time.Duration, 10_000)
	for i := range all {
		all[i] = s.Draw("lag", "", r)
	}
	slices.Sort(all)
	return all
}

var _ = Describe("a Sim", func() {
	It("keeps a choice whatever else is chosen", func() {
		quiet, busy := seeded(7), seeded(7)
		for range 5 {
			busy.Bits("lag", "other")
			busy.Bits("id", "main")
			Expect(busy.Bits("lag", "main")).To(Equal(quiet.Bits("lag", "main")))
		}
	})

	It("gives other seeds, keys and uses other values", func() {
		s := seeded(7)
		values := []uint64{s.Bits("ab", "c"), s.Bits("ab", "c"), s.Bits("a", "bc"), seeded(8).Bits("ab", "c")}
		slices.Sort(values)
		Expect(slices.Compact(values)).To(HaveLen(4))
	})

	It("draws uniformly", func() {
		all := draws(sim.Range{Min: -10 * time.Second, Max: 10 * time.Second})
		Expect(all[0]).To(BeNumerically("~", -9950*time.Millisecond, 50*time.Millisecond))
		Expect(all[5000]).To(BeNumerically("~", 0, 400*time.Millisecond))
		Expect(all[9999]).To(BeNumerically("~", 9950*time.Millisecond, 50*time.Millisecond))
	})

	It("draws a long tail as documented", func() {
		all := draws(sim.Range{Max: 100 * time.Second, Tail: true})
		Expect(all[5000]).To(BeNumerically("<", 2*time.Second))
		Expect(all[9000]).To(BeNumerically("~", 53*time.Second, 4*time.Second))
	})

	It("keeps to a probability across seeds", func() {
		hits := 0
		for i := range 20_000 {
			if seeded(int64(i)).Chance("fault", "", 0.05) {
				hits++
			}
		}
		Expect(hits).To(BeNumerically("~", 1000, 100))
	})
})
