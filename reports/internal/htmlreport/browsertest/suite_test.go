package browsertest_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestPageInBrowser(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "browsertest")
}
