package iteration_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/iteration"
)

func TestIteration(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "iteration")
}

var _ = It("shares no iteration between neighbouring seeds, and starts each run with its own", func() {
	seen := map[int64]bool{}
	for seed := range int64(10) {
		Expect(iteration.Seed(seed, 0)).To(Equal(seed))
		for i := range 10_000 {
			seen[iteration.Seed(seed, i)] = true
		}
	}
	Expect(seen).To(HaveLen(100_000))
})
