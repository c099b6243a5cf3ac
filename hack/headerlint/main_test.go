package main

import (
	"go/parser"
	"go/token"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHeaderlint(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "headerlint")
}

var _ = DescribeTable("a header",
	func(statement string, findings int) {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() {"+statement+"}", 0)
		Expect(err).NotTo(HaveOccurred())
		Expect(hiddenStatements(file)).To(HaveLen(findings))
	},
	Entry("may declare", "if err := g(); err != nil {}", 0),
	Entry("may step a loop variable", "for i := 0; i < n; i += 2 {}", 0),
	Entry("may declare the variables of a range", "for _, x := range xs {}", 0),
	Entry("may not assign", "if empty = false; ok {}", 1),
	Entry("may not count", "if n++; n > 1 {}", 1),
	Entry("may not call", "switch g(); {}", 1),
	Entry("may not assign before a type switch", "switch x = g(); x.(type) {}", 1),
	Entry("may not start a loop with an assignment", "for i = 0; i < n; i++ {}", 1),
	Entry("may not step several variables", "for ; more; x, more = next() {}", 1),
	Entry("may not range into a field", "for _, place.Sets = range sets {}", 1),
)
