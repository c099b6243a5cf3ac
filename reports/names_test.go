package reports_test

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
)

func harmless(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
}

// prose returns what is left of Markdown without its code blocks and spans.
func prose(markdown string) string {
	GinkgoHelper()
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(markdown, "`")
		if out.WriteString(before); !found {
			return out.String()
		}
		code := strings.TrimLeft(rest, "`")
		fence := strings.Repeat("`", 1+len(rest)-len(code))
		code, markdown, found = strings.Cut(code, fence)
		Expect(found).To(BeTrue(), "code is left open")
		Expect(markdown).NotTo(HavePrefix("`"))
		if strings.Contains(code, "\n") {
			Expect(code).To(And(HavePrefix("text\n"), HaveSuffix("\n")), "a span of code is broken over lines")
		}
	}
}

var _ = DescribeTableSubtree("a name, a param or a message",
	func(name, shown string) {
		var parent, dir string
		BeforeEach(func() {
			parent = GinkgoT().TempDir()
			dir = filepath.Join(parent, "a", "b", "out")
			Expect(reports.Write(dir, sample.Named(name))).To(Succeed())
		})

		It("cannot steer a terminal", func() {
			r := sample.Named(name)
			r.Runs[0].Failures[0].File = "failures/" + name + ".yaml"
			out := text(r, reports.Style{Dir: "out", Command: "soaksim"})
			Expect(out).To(And(Satisfy(harmless), ContainSubstring(shown), Not(ContainSubstring("Replay:"))))
			Expect(reports.Story(r.Runs[0].Failures[0], true)).To(And(Satisfy(harmless), ContainSubstring(shown)))
		})

		It("cannot steer a file name", func() {
			Expect(files(parent)).To(HaveLen(8))
			Expect(files(parent)).To(HaveEach(MatchRegexp(`^a/b/out/(report\.json|report\.html|junit\.xml|summary\.md|failures/[a-z0-9][a-z0-9-]{0,140}\.yaml)$`)))
		})

		It("stays text in JSON", func() {
			Expect(reports.Read(dir)).To(HaveField("Runs", ContainElement(HaveField("Scenario", string([]rune(name))))))
			Expect(contents(dir, "report.json")).To(And(Satisfy(harmless), Not(ContainSubstring("<"))))
		})

		It("stays text in JUnit", func() {
			Expect(parseJUnit(dir).Suites[0].Name).To(Equal(shown))
			Expect(contents(dir, "junit.xml")).To(And(Satisfy(harmless), Not(ContainSubstring("<img"))))
		})

		It("stays text in HTML", func() {
			Expect(contents(dir, "report.html")).To(And(Satisfy(harmless), Not(MatchRegexp("<img|</script"))))
		})

		It("stays code in Markdown", func() {
			summary := contents(dir, "summary.md")
			Expect(summary).To(And(Satisfy(harmless), ContainSubstring(shown)))
			Expect(prose(summary)).To(Equal(prose(contents(written(sample.Named(strings.Repeat("n", len(shown)))), "summary.md"))))
			for line := range strings.Lines(summary) {
				if strings.HasPrefix(line, "|") {
					Expect(strings.Count(line, "|")).To(Equal(8))
				}
			}
		})
	},
	Entry("of HTML", sample.Markup, sample.Markup),
	Entry("of XML", `]]>"'&x;<!--`, `]]>"'&x;<!--`),
	Entry("of Markdown", "` ``` | @all [a](b)\n```\n# x", "` ``` | @all [a](b)\\n```\\n# x"),
	Entry("of a path", `../../..\x`, `../../..\x`),
	Entry("of shell", "-x'; $(echo)", "-x'; $(echo)"),
	Entry("of control characters", "\x1b[2J\r\x00\x7f\u009b\u202e\uffff\U000e0001\xff", `\x1b[2J\r\x00\x7f\u009b\u202e\uffff\U000e0001\xff`),
)
