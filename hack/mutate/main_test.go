package main

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestMutate(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "mutate")
}

var _ = It("finds the place of every mutation, and refuses one that has lost it", func() {
	dir := GinkgoT().TempDir()
	for _, m := range mutations {
		Expect(m.writeOverlay("../..", dir)).To(BeARegularFile())
	}
	Expect(mutation{file: "tag.go", original: "no such code"}.writeOverlay("../..", dir)).Error().To(MatchError(ContainSubstring("0 times")))
})
