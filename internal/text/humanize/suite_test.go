package humanize_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHumanize(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "humanize")
}
