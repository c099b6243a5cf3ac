package scenarios_test

import (
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

var (
	yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	// A table row that starts with a field and its value.
	valueRow = regexp.MustCompile("(?m)^\\| `([\\w.]+)` \\| `([^`]+)` \\| .* \\|$")
)

func docsPage(name string) string {
	GinkgoHelper()
	data, err := os.ReadFile("../docs/" + name)
	Expect(err).NotTo(HaveOccurred())
	return string(data)
}

func documentedScenarios() []string {
	GinkgoHelper()
	var texts []string
	for _, block := range yamlBlock.FindAllStringSubmatch(docsPage("scenarios.md")+docsPage("profiles.md"), -1) {
		if strings.Contains(block[1], "apiVersion") {
			texts = append(texts, block[1])
		}
	}
	Expect(texts).NotTo(BeEmpty())
	return texts
}

func section(text, heading string) string {
	GinkgoHelper()
	_, rest, found := strings.Cut(text, "\n## "+heading+"\n")
	Expect(found).To(BeTrue(), heading)
	body, _, _ := strings.Cut(rest, "\n## ")
	return body
}

// specFromTables returns the Spec that has the values of the tables in text.
func specFromTables(text, prefix string) scenarios.Spec {
	GinkgoHelper()
	rows := valueRow.FindAllStringSubmatch(text, -1)
	Expect(rows).NotTo(BeEmpty())
	file, opened := header, map[string]bool{}
	for _, row := range rows {
		keys := strings.Split(prefix+row[1], ".")
		for depth, key := range keys {
			if path := strings.Join(keys[:depth+1], "."); !opened[path] {
				opened[path] = true
				file += "\n" + strings.Repeat("  ", depth) + key + ":"
			}
		}
		file += " " + row[2]
	}
	return specOf(file)
}

var _ = Describe("the docs", func() {
	It("show only scenarios that parse", func() {
		for _, text := range documentedScenarios() {
			Expect(specsOf(text)).NotTo(BeEmpty())
		}
	})

	It("show the default swarm", func() {
		_, swarm, _ := strings.Cut(docsPage("scenarios.md"), "### Swarm")
		block := yamlBlock.FindStringSubmatch(swarm)
		Expect(specOf(block[1]).Faults).To(Equal(scenarios.SwarmFaults()))
	})

	It("give the true defaults", func() {
		Expect(specJSON(specFromTables(section(docsPage("scenarios.md"), "Fields"), ""))).To(Equal(specJSON(scenarios.New("test"))))
	})

	It("give every figure of every profile", func() {
		for _, name := range editorSchema().Properties["cloud"].Properties["profile"].AnyOf[0].Enum {
			Expect(scenarios.Profile(name.(string))).To(Equal(specFromTables(section(docsPage("profiles.md"), name.(string)), "cloud.").Cloud))
		}
	})

	It("name every field and every kind of fault", func() {
		manual, schema := docsPage("scenarios.md"), editorSchema()
		for name, field := range schema.Properties {
			Expect(manual).To(ContainSubstring("`" + name))
			for inner := range field.Properties {
				Expect(manual).To(Or(ContainSubstring("`"+name+"."+inner), ContainSubstring("`"+inner+"`")))
			}
		}
		fault := schema.Properties["faults"].Items.Schema
		for name := range fault.Properties {
			Expect(manual).To(Or(ContainSubstring("`"+name), ContainSubstring("{"+name+":")))
		}
		for _, kind := range fault.Properties["kind"].AnyOf[0].Enum {
			Expect(manual).To(ContainSubstring("| `%s`", kind))
		}
	})
})
