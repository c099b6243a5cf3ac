package text_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/text"
)

var _ = Describe("Decode", func() {
	DescribeTable("returns UTF-8 without a byte order mark",
		func(data, want string) { Expect(text.Decode([]byte(data), transform.Nop)).To(BeEquivalentTo(want)) },
		Entry("for an empty file", "", ""),
		Entry("for a mark alone", "\xff\xfe", ""),
		Entry("for UTF-8", "é\r\n", "é\r\n"),
		Entry("for UTF-8 with a mark", "\ufeffé", "é"),
		Entry("for little-endian UTF-16", "\xff\xfe\xe9\x00\x3d\xd8\x00\xde", "é😀"),
		Entry("for big-endian UTF-16", "\xfe\xff\x00\xe9\xd8\x3d\xde\x00", "é😀"),
	)

	It("leaves invalid UTF-8 for the caller to find, even after a mark", func() {
		Expect(text.Decode([]byte("caf\xe9"), transform.Nop)).To(BeEquivalentTo("caf\xe9"))
		Expect(text.Decode([]byte("\ufeffcaf\xe9"), transform.Nop)).To(BeEquivalentTo("caf\xe9"))
	})

	It("uses the given decoder only for data without a mark", func() {
		bigEndian := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
		Expect(text.Decode([]byte("\x00a"), bigEndian)).To(BeEquivalentTo("a"))
		Expect(text.Decode([]byte("\xff\xfea\x00"), bigEndian)).To(BeEquivalentTo("a"))
	})
})
