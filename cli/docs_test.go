package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```(\\w+)\n(.*?)^ *```")
	localLink = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
)

// sources returns the repository's files of one type, by path.
func sources(extension string) map[string]string {
	all := map[string]string{}
	if err := filepath.WalkDir("..", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && (d.Name() == "out" || d.Name() == "dist" || d.Name() == ".git") {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(path) == extension {
			var text []byte
			text, err = os.ReadFile(path)
			all[path] = string(text)
		}
		return err
	}); err != nil {
		panic(err)
	}
	return all
}

// codeBlocks returns the contents of a page's fenced blocks in one language.
func codeBlocks(page, language string) []string {
	var all []string
	for _, m := range codeBlock.FindAllStringSubmatch(page, -1) {
		if m[1] == language {
			all = append(all, m[2])
		}
	}
	return all
}

func collapseSpace(code string) string { return strings.Join(strings.Fields(code), " ") }

// anchors returns the link fragment of each heading of a page.
func anchors(page string) []string {
	var all []string
	for line := range strings.Lines(page) {
		if heading, ok := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); ok && line[0] == '#' {
			all = append(all, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
		}
	}
	return all
}

var _ = Describe("the docs", func() {
	pages := sources(".md")

	It("show only Go that is compiled somewhere", func() {
		var code strings.Builder
		for _, text := range sources(".go") {
			code.WriteString(collapseSpace(text))
		}
		Expect(codeBlocks(pages["../README.md"], "go")).NotTo(BeEmpty())
		for path, page := range pages {
			for _, block := range codeBlocks(page, "go") {
				Expect(strings.Contains(code.String(), collapseSpace(block))).To(BeTrue(), "%s shows:\n%s", path, block)
			}
		}
	})

	It("count the bugs that they list, each of which make field or the catalogue shows", func() {
		page, total := pages["../docs/bugs.md"], 0
		command := regexp.MustCompile("(?m)^\\| ([\\w-]+) \\|.*`\\$S (?:run|replay|audit) (?:--target (\\S+) )?([^ `]+).*` \\|$")
		for _, section := range strings.Split(page, "\n## ")[1:] {
			rows := command.FindAllStringSubmatch(section, -1)
			total += len(rows)
			Expect(section).To(MatchRegexp(`^[\w ]+: %d\n`, len(rows)))
			for _, row := range rows {
				example, target, file := "../examples/"+strings.ToLower(row[1]), row[2], row[3]
				switch {
				case strings.HasPrefix(file, "scenarios/"):
					Expect(filepath.Join(example, file)).To(BeARegularFile())
				case strings.Contains(file, "/failures/"):
					causes := strings.TrimSuffix("causes-"+target, "-") + ".txt"
					Expect(os.ReadFile(filepath.Join(example, causes))).To(ContainSubstring("\n" + strings.TrimSuffix(filepath.Base(file), ".yaml") + " "))
				case file != "--budget":
					Expect(scenarios.Load(file)).To(HaveLen(1))
				}
			}
		}
		Expect(page).To(ContainSubstring("%d distinct causes", total))
		Expect(pages["../README.md"]).To(ContainSubstring("[%d causes]", total))
	})

	It("show only scenarios and descriptions that load", func() {
		for path, page := range pages {
			for _, block := range codeBlocks(page, "yaml") {
				if strings.Contains(block, "apiVersion: soaksim/rest/") {
					Expect(rest.Parse(path, []byte(block))).To(HaveField("Collections", Not(BeEmpty())))
				} else if strings.Contains(block, "apiVersion: soaksim/aws/") {
					Expect(aws.Parse(path, []byte(block))).Error().NotTo(HaveOccurred())
				} else if strings.Contains(block, "apiVersion: soaksim/") {
					Expect(scenarios.Parse(path, []byte(block))).NotTo(BeEmpty())
				}
			}
		}
	})

	It("show only commands that pass", func() {
		ran := 0
		for _, page := range pages {
			for _, block := range codeBlocks(page, "sh") {
				for line := range strings.Lines(block) {
					line, _, _ = strings.Cut(line, " #")
					line, _, _ = strings.Cut(line, " >")
					if args, ok := strings.CutPrefix(strings.TrimPrefix(line, "bin/"), "soaksim "); ok {
						soaksim(0, strings.Fields(args)...)
						ran++
					}
				}
			}
		}
		Expect(ran).To(BeNumerically(">=", 5))
	})

	It("link only to what exists", func() {
		for path, page := range pages {
			for _, link := range localLink.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
				target := path
				if link[1] != "" {
					target = filepath.Join(filepath.Dir(path), link[1])
				}
				Expect(target).To(BeAnExistingFile(), path)
				if link[2] != "" {
					Expect(anchors(pages[target])).To(ContainElement(link[2]), path)
				}
			}
		}
	})

	It("list only incidents that have a case for the bug and one for the remedy", func() {
		trackRecord, _, _ := strings.Cut(pages["../docs/incidents.md"], "\n## ")
		rows := regexp.MustCompile("(?m)^\\| `([\\w-]+)` \\|[^|]*\\|[^|]*\\| `([\\w-]+)` \\|").FindAllStringSubmatch(trackRecord, -1)
		Expect(rows).To(HaveLen(27))
		for _, row := range rows {
			loaded, err := scenarios.Load(row[1])
			Expect(err).NotTo(HaveOccurred())
			specs, err := loaded[0].Specs(nil)
			Expect(err).NotTo(HaveOccurred())
			expectsIt := HaveField("Expect", HaveKeyWithValue(BeEquivalentTo(row[2]), Not(BeElementOf(result.None, result.Any))))
			toleratesIt := HaveField("Expect", HaveKeyWithValue(BeEquivalentTo(row[2]), Not(Equal(result.None))))
			Expect(specs).To(And(ContainElement(expectsIt), ContainElement(Not(toleratesIt))), row[1])
		}
	})
})
