package scenarios_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/scenarios"
)

// header takes lines 1 and 2, so a test's own text starts on line 3.
const header = "apiVersion: soaksim/v1\nname: test\n"

func scenarioOf(text string) *scenarios.Scenario {
	GinkgoHelper()
	all, err := scenarios.Parse("s.yaml", []byte(text))
	Expect(err).NotTo(HaveOccurred())
	Expect(all).To(HaveLen(1))
	return all[0]
}

func specsOf(text string) []scenarios.Spec {
	GinkgoHelper()
	specs, err := scenarioOf(text).Specs(nil)
	Expect(err).NotTo(HaveOccurred())
	return specs
}

func specOf(text string) scenarios.Spec {
	GinkgoHelper()
	specs := specsOf(text)
	Expect(specs).To(HaveLen(1))
	return specs[0]
}

func errorsOf(text string) []string {
	GinkgoHelper()
	_, err := scenarios.Parse("s.yaml", []byte(text))
	Expect(err).To(HaveOccurred())
	return strings.Split(err.Error(), "\n")
}

// specJSON returns the JSON that a worker process gets of a Spec, without the fields that say
// where the run came from. Tests compare Specs by it.
func specJSON(s scenarios.Spec) string {
	s.Case, s.Params, s.Swept = "", nil, nil
	data, err := json.MarshalIndent(s, "", " ")
	if err != nil {
		panic(err)
	}
	return string(data)
}
