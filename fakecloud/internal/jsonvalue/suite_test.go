package jsonvalue

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestJSONValue(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "jsonvalue")
}
