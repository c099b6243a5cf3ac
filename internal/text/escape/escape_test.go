package escape_test

import (
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/text/escape"
)

var _ = DescribeTable("Line",
	func(in, want string) { Expect(escape.Line(in)).To(Equal(want)) },
	Entry("keeps what is visible", `réseau 網 "a" 'b' \n`, `réseau 網 "a" 'b' \n`),
	Entry("spells out an escape sequence", "a\x1b[2Jb", `a\x1b[2Jb`),
	Entry("spells out line breaks", "a\r\nb\u2028", `a\r\nb\u2028`),
	Entry("spells out the 8-bit escape", "\u009b", `\u009b`),
	Entry("spells out a change of direction", "a\u202eb", `a\u202eb`),
	Entry("spells out invalid UTF-8", "a\xff\x9b", `a\xff\x9b`),
)

var _ = It("bounds a stack, and keeps its indentation", func() {
	Expect(escape.Lines("a\r\n\tb\x07\nc\nd\n", 2)).To(Equal([]string{"a", `    b\a`, "... and 2 more lines"}))
	Expect(escape.Lines("", 2)).To(BeEmpty())
})

var _ = It("clips by characters", func() {
	Expect(escape.Clip("éééééé", 6)).To(Equal("éééééé"))
	Expect(escape.Clip("ééééééé", 6)).To(Equal("ééé..."))
})

var _ = DescribeTable("Slug",
	func(in, want string) { Expect(escape.Slug(in, 10)).To(Equal(want)) },
	Entry(nil, "Read Lag", "read-lag"),
	Entry(nil, `../..\a/b`, "a-b"),
	Entry(nil, "-rf", "rf"),
	Entry(nil, "123456789 b", "123456789"),
	Entry(nil, "網", ""),
)

var _ = Describe("Path", func() {
	It("leaves an ordinary path alone", func() {
		Expect(escape.Path("out/failures/a-b.yaml")).To(Equal("out/failures/a-b.yaml"))
	})

	It("keeps a path from being read as a flag", func() { Expect(escape.Path("-o/a")).To(Equal("./-o/a")) })

	DescribeTable("is read back by a shell as it was",
		func(path string) {
			word := escape.Path(path)
			Expect(escape.Line(word)).To(Equal(word))
			Expect(exec.Command("bash", "-c", "printf '[%s]' "+word).Output()).To(BeEquivalentTo("[" + path + "]"))
		},
		Entry(nil, ""), Entry(nil, "my out"), Entry(nil, "it's"), Entry(nil, "$(echo a)`echo b`;c"), Entry(nil, "~/*"),
		Entry("control characters", "a\n\x1b'1\\é"),
	)
})

var _ = Describe("Markdown", func() {
	It("fences code with more backticks than it holds", func() {
		Expect(escape.MarkdownCode("a")).To(Equal("`a`"))
		Expect(escape.MarkdownCode("`a``")).To(Equal("``` `a`` ```"))
		Expect(escape.MarkdownBlock("````\nb\n")).To(Equal("`````text\n````\nb\n`````\n"))
	})

	It("keeps a cell in its column and its row", func() { Expect(escape.MarkdownCell("a\\|b\nc")).To(Equal("`a\\¦b\\nc`")) })
})
