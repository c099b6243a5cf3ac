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

// isTerminalSafe reports whether s is valid UTF-8 and has no invisible characters but line feeds.
func isTerminalSafe(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
}

// withoutCode returns what is left of Markdown without its code blocks and spans.
func withoutCode(markdown string) string {
	GinkgoHelper()
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(markdown, "`")
		out.WriteString(before)
		if !found {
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
			Expect(reports.Write(dir, sample.WithUserText(name))).To(Succeed())
		})

		It("cannot steer a terminal", func() {
			r := sample.WithUserText(name)
			r.Runs[0].Failures[0].File = "failures/" + name + ".yaml"
			out := renderText(r, reports.Style{Dir: "out", Command: "soaksim"})
			Expect(out).To(And(Satisfy(isTerminalSafe), ContainSubstring(shown), Not(ContainSubstring("Replay:"))))
			Expect(reports.Story(r.Runs[0].Failures[0], true)).To(And(Satisfy(isTerminalSafe), ContainSubstring(shown)))
		})

		It("cannot steer a file name", func() {
			Expect(listFiles(parent)).To(HaveLen(8))
			Expect(listFiles(parent)).To(HaveEach(MatchRegexp(`^a/b/out/(report\.json|report\.html|junit\.xml|summary\.md|failures/[a-z0-9][a-z0-9-]{0,140}\.yaml)$`)))
		})

		It("stays text in JSON", func() {
			Expect(reports.Read(dir)).To(HaveField("Runs", ContainElement(HaveField("Scenario", string([]rune(name))))))
			Expect(readFile(dir, "report.json")).To(And(Satisfy(isTerminalSafe), Not(ContainSubstring("<"))))
		})

		It("stays text in JUnit", func() {
			Expect(parseJUnit(dir).Suites[0].Name).To(Equal(shown))
			Expect(readFile(dir, "junit.xml")).To(And(Satisfy(isTerminalSafe), Not(ContainSubstring("<img"))))
		})

		It("stays text in HTML", func() {
			Expect(readFile(dir, "report.html")).To(And(Satisfy(isTerminalSafe), Not(MatchRegexp("<img|</script"))))
		})

		It("stays code in Markdown", func() {
			summary := readFile(dir, "summary.md")
			Expect(summary).To(And(Satisfy(isTerminalSafe), ContainSubstring(shown)))
			Expect(withoutCode(summary)).To(Equal(withoutCode(readFile(writeReport(sample.WithUserText(strings.Repeat("n", len(shown)))), "summary.md"))))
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
