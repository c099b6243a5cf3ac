package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/reports"
)

// containJSON matches decoded JSON that has all that want has, and perhaps more fields.
func containJSON(want any) OmegaMatcher {
	var parts []OmegaMatcher
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			parts = append(parts, HaveKeyWithValue(key, containJSON(value)))
		}
		return And(parts...)
	case []any:
		for _, value := range want {
			parts = append(parts, containJSON(value))
		}
		return HaveExactElements(parts)
	}
	return Equal(want)
}

// The files under testdata are as their version wrote them. Never regenerate them.
var _ = DescribeTable("files of a released format", func(version string) {
	fixtures, err := filepath.Abs(filepath.Join("testdata", version))
	Expect(err).NotTo(HaveOccurred())

	Expect(stdout(1, "replay", filepath.Join(fixtures, "failure.yaml"))).To(ContainSubstring("LEAK"))
	stdout(1, "run", filepath.Join(fixtures, "scenario.yaml"))
	stdout(0, "run", filepath.Join(fixtures, "scenario.yaml"), "--baseline", filepath.Join(fixtures, "report.json"))

	read, err := reports.Read(fixtures)
	Expect(err).NotTo(HaveOccurred())
	events := read.Runs[0].Failures[0].History.Events
	Expect(events).To(ContainElements(HaveField("By", "controller#1"), HaveField("By", history.User)))
	for _, e := range events {
		Expect(e.ByController).To(Equal(strings.HasPrefix(e.By, "controller#")), "an event by %q", e.By)
	}
	decode := func(data []byte, err error) (decoded any) {
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(data, &decoded)).To(Succeed())
		return decoded
	}
	Expect(decode(json.Marshal(read))).To(containJSON(decode(os.ReadFile(filepath.Join(fixtures, "report.json")))))
}, Entry(nil, "v1"))
