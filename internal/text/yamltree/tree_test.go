package yamltree_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// formatTree writes a tree on one line, with the line number of each key.
func formatTree(n *yamltree.Node) string {
	var parts []string
	for _, child := range n.Children {
		if n.Kind == yamltree.Mapping {
			parts = append(parts, fmt.Sprintf("%s@%d=%s", child.Key, child.Line, formatTree(child)))
		} else {
			parts = append(parts, formatTree(child))
		}
	}
	if n.Kind == yamltree.Scalar {
		return n.Text
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// aliasBomb returns a dozen lines whose aliases expand to a trillion values.
func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

var _ = Describe("Read", func() {
	DescribeTable("keeps text and lines",
		func(text, want string) {
			file, err := yamltree.Read([]byte(text))
			Expect(err).NotTo(HaveOccurred())
			Expect(formatTree(&yamltree.Node{Kind: yamltree.List, Children: file.Documents})).To(Equal(want))
		},
		Entry("values that YAML would convert", "a: 010\nb: no\nc: 1.10", "((a@1=010 b@2=no c@3=1.10))"),
		Entry("references in flow", "a: {b: ${x}, c: [${y}..${z}]}\nd: e", "((a@1=(b@1=${x} c@1=(${y}..${z})) d@2=e))"),
		Entry("stars", "a: *\nb: {c: *, d: *.get, e: '**x'}", "((a@1=* b@2=(c@2=* d@2=*.get e@2=**x)))"),
		Entry("the characters that masks use", "a: \"\U00040000\\U00040001*\"", "((a@1=\U00040000\U00040001*))"),
		Entry("merges, earlier first", "a: &a {x: 1}\nb: &b {x: 2, y: 2, z: 2}\nc: {<<: [*a, *b], z: 3}",
			"((a@1=(x@1=1) b@2=(x@2=2 y@2=2 z@2=2) c@3=(z@3=3 x@1=1 y@2=2)))"),
		Entry("several documents, some empty", "---\na: 1\n---\n# none\n---\n\ufeffb: 2\n---\n", "((a@2=1) (b@6=2))"),
		Entry("old Mac line ends", "a: 1\rb: 2\r", "((a@1=1 b@2=2))"),
		Entry("a mark left by joining an empty file", "\ufeff\ufeffa: 1", "((a@1=1))"),
		Entry("joined UTF-16 files", "\xff\xfea\x00:\x00\r\x00\n\x00\xff\xfeb\x00:\x00", "((a@1=() b@2=()))"),
		Entry("little-endian UTF-16 with no mark", "a\x00:\x00 \x00\xe9\x00", "((a@1=é))"),
		Entry("big-endian UTF-16 with no mark", "\x00a\x00:\x00 \x00\xe9", "((a@1=é))"),
		Entry("a replacement character that the file really holds", "ab: \ufffd", "((ab@1=\ufffd))"),
		Entry("JSON", "// note\n\t{\n\t\"a\":\n\t\t[1.50, true],\n\t\"b\": \"\\ud83d\\ude00\\/\"\n}", "((a@3=(1.50 true) b@5=😀/))"),
	)

	DescribeTable("names the line and the cause",
		func(text string, line int, cause string) {
			_, err := yamltree.Read([]byte(text))
			Expect(err).To(MatchError(And(HavePrefix("line %d: ", line), ContainSubstring(cause))))
		},
		Entry("a repeated key", "a: 1\nb: 2\na: 3", 3, `"a" is repeated; it is already given on line 1`),
		Entry("a repeated key in JSON", "{\"a\": 1,\n\"a\": 2}", 2, `"a" is repeated`),
		Entry("a tab", "a:\n\tb: 1", 2, "spaces, not tabs"),
		Entry("a slip of indentation", "x: 1\na:\n  b: 1\n  c: 2\n d: 3\ne: 4", 5, "check the indentation"),
		Entry("an open brace", "a: 1\nb: {c: 1\nd: 2\n", 2, "expected ',' or '}'"),
		Entry("an unknown anchor", "a: 1\nb: *c\nd: 1", 2, "unknown anchor"),
		Entry("a colon in text", "a: 1\nb: c: d", 2, "quote text"),
		Entry("a code fence", "```yaml\na: 1\n```", 1, "Markdown code fence"),
		Entry("a non-breaking space after a key", "a:\u00a01\nb: 2", 1, "non-breaking space"),
		Entry("non-breaking spaces as indentation", "a:\n\u00a0\u00a0b: 2", 2, "non-breaking space"),
		Entry("Latin-1", "a: 1\nb: caf\xe9", 2, "save the file as UTF-8"),
		Entry("Latin-1 after a UTF-8 mark", "\ufeffa: 1\nb: caf\xe9", 2, "save the file as UTF-8"),
		Entry("half a UTF-8 character", "a: 1\nb: caf\xc3", 2, "save the file as UTF-8"),
		Entry("half a UTF-16 character", "\xff\xfea\x00:", 1, "cut short"),
		Entry("half a UTF-16 character, with no mark", "a\x00:", 1, "cut short"),
		Entry("a binary file", "\x7fELF\x02\x01\x01\x00", 1, "not UTF-8 or UTF-16 text"),
		Entry("UTF-32", "\xff\xfe\x00\x00a\x00\x00\x00", 1, "not UTF-8 or UTF-16 text"),
		Entry("a tag", "a: !include b", 1, "tags are not supported"),
		Entry("a merge of text", "a: {<<: b}", 1, "<< merges mappings"),
		Entry("a list as a key", "[a]: b", 1, "plain name"),
		Entry("a huge file", strings.Repeat("#", yamltree.MaxBytes+1), 1, "limit of 1 MiB"),
		Entry("deep YAML", "a: "+strings.Repeat("[", 40)+strings.Repeat("]", 40), 1, "limit of 32 levels"),
		Entry("deep JSON", strings.Repeat("[", 40)+strings.Repeat("]", 40), 1, "limit of 32 levels"),
		Entry("endless nesting", strings.Repeat("[", 500_000), 1, "limit of 32 levels"),
		Entry("an alias that holds itself", "a: &a [*a]", 1, "limit of 32 levels"),
		Entry("an alias bomb", aliasBomb(), 1, "limit of 200000 values"),
	)
})
