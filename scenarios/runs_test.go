package scenarios_test

import (
	"fmt"
	"io"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

const swept = header + `params: {grace: 30s}
controller: {gracePeriod: ${grace}, workers: ${n}}
cloud: {readDelay: 1s..${lag}}
cases:
  - {name: short, set: {grace: 1s, n: 9}}
  - {}
matrix: {n: [1, 2], lag: [5s, 20s]}
`

func summaries(specs []scenarios.Spec) []string {
	var lines []string
	for _, s := range specs {
		lines = append(lines, fmt.Sprint(s.Case, " ", *s.Controller.GracePeriod, *s.Controller.Workers, s.Cloud.ReadDelay))
	}
	return lines
}

var _ = Describe("params, cases and the matrix", func() {
	It("crosses cases with the axes that they do not pin, in file order", func() {
		specs := specsOf(swept)
		Expect(summaries(specs)).To(Equal([]string{
			"short 1s 9 1s..5s", "short 1s 9 1s..20s",
			"case-2 30s 1 1s..5s", "case-2 30s 1 1s..20s", "case-2 30s 2 1s..5s", "case-2 30s 2 1s..20s",
		}))
		Expect(specs[3].Params).To(Equal(map[string]string{"grace": "30s", "n": "1", "lag": "20s"}))
		Expect(specs[3].Swept).To(Equal([]string{"n", "lag"}))
		Expect(scenarioOf(swept).Params()).To(Equal([]string{"grace", "lag", "n"}))
	})

	It("lets set outrank the file, and ignores names that the scenario lacks", func() {
		specs, err := scenarioOf(swept).Specs(map[string]string{"grace": "7s", "n": "3", "other": "x"})
		Expect(err).NotTo(HaveOccurred())
		Expect(summaries(specs)).To(Equal([]string{"short 7s 3 1s..5s", "short 7s 3 1s..20s", "case-2 7s 3 1s..5s", "case-2 7s 3 1s..20s"}))
		Expect(specs[0].Params).NotTo(HaveKey("other"))
	})

	It("blames set for the errors that it causes", func() {
		Expect(scenarioOf(swept).Specs(map[string]string{"n": "0"})).Error().To(
			MatchError("s.yaml:4: controller.workers: must be at least 1, not 0 (from --set n=0)"))
		indirect := scenarioOf(header + "params: {k: crash}\nfaults: [{kind: ${k}, op: cloud.get}]")
		Expect(indirect.Specs(map[string]string{"k": "delay"})).Error().To(
			MatchError(`s.yaml:4: faults[0]: a fault of kind delay needs "for" (with --set k=delay)`))
	})

	It("fills params into text and other params, but takes set literally", func() {
		s := scenarioOf(header + "params: {a: x, b: '${a}${ a }'}\ndescription: $5 ${b} $${a}")
		Expect(s.Description).To(Equal("$5 xx ${a}"))
		Expect(s.Specs(map[string]string{"a": "${b}"})).To(HaveExactElements(HaveField("Description", "$5 ${b}${b} ${a}")))
	})

	It("lays a case over its scenario", func() {
		specs := specsOf(header + `description: outer
targets: [a, b]
controller: {workers: 2, replicas: 2, options: {x: 1, y: 1}}
cloud: {quota: 5, readDelay: 1s}
faults: [{kind: crash, at: 1m}]
expect: {leak: some, stuck: all}
cases:
  - name: changed
    description: inner
    targets: [c]
    iterations: 5
    controller: {Workers: 3, options: {y: 2, Y: 3}}
    cloud: {profile: gcp}
    faults: []
    expect: {LEAK: none}
  - name: plain
`)
		want := scenarios.New("test")
		want.Description, want.Targets, want.Iterations = "inner", []string{"c"}, 5
		want.Controller.Workers, want.Controller.Replicas = new(3), 2
		want.Controller.Options = map[string]string{"x": "1", "y": "2", "Y": "3"}
		want.Cloud, _ = scenarios.Profile("gcp")
		want.Cloud.Quota, want.Cloud.ReadDelay = 5, scenarios.Fixed(time.Second)
		want.Expect = map[result.Finding]result.Expectation{result.Leak: result.None, result.Stuck: result.All}
		Expect(specJSON(specs[0])).To(Equal(specJSON(want)))
		Expect(specs[1]).To(And(
			HaveField("Description", "outer"), HaveField("Faults", HaveLen(1)),
			HaveField("Controller.Workers", HaveValue(Equal(2))), HaveField("Cloud.IDs", scenarios.RandomIDs),
		))
	})

	It("gives a swarm the default mix only when there is no faults key", func() {
		specs := specsOf(header + "swarm: true\ncases: [{}, {faults: []}, {swarm: false}]")
		Expect(specs[0].Faults).To(Equal(scenarios.SwarmFaults()))
		Expect(specs[0].Validate()).To(Succeed())
		Expect(specs[1].Faults).To(BeEmpty())
		Expect(specs[2].Faults).To(BeEmpty())
	})

	It("only warns of an unused param where there is no reference that it could be a misspelling of", func() {
		loaded, err := scenarios.Parse("s.yaml", []byte(header+"params: {lag: 1s}"))
		Expect(err).NotTo(HaveOccurred())
		Expect(loaded[0].Warnings).To(ConsistOf(`s.yaml:3: the param "lag" is never used; write ${lag} in a value`))
	})

	DescribeTable("reports",
		func(text, want string) {
			Expect(errorsOf(header + text)).To(HaveExactElements(HavePrefix("s.yaml:" + want)))
		},
		EntryDescription("%[2]s"),
		Entry(nil, "params: {lag: 1s}\nsettle: ${lag}\ncases: [{set: {lga: 2s}}]", `5: the param "lga" is never used; did you mean "lag"?`),
		Entry(nil, "params: {lag: 1s}\nsettle: ${lag}\nduration: ${lga}", `5: duration: unknown param "lga"; did you mean "lag"?`),
		Entry(nil, "settle: ${lag}", `3: settle: unknown param "lag"; give it a value under params`),
		Entry(nil, "settle: ${lag}\ncases: [{set: {lag: 1s}}, {name: b}]", `3: settle: the param "lag" has no value in case "b"`),
		Entry(nil, "settle: ${lag}\nmatrix:\n  lag:\n  - 1s\n  - 5", `3: settle: "5" has no unit; write 5s for seconds or 5m for minutes (from ${lag} on line 7)`),
		Entry(nil, "settle: ${lag}\nparams: {lag: [1s]}", `4: params.lag: needs a single value, not a list`),
		Entry(nil, "settle: ${lag}\nmatrix: {lag: [1s, 1s]}", `4: matrix.lag: the value "1s" is repeated`),
		Entry(nil, "matrix: {lag: []}", `3: matrix: "lag" needs at least one value`),
		Entry(nil, "params: {a b: 1}", `3: params: "a b" cannot name a param`),
		Entry(nil, "params: {a: ${a}}", `3: a: the param "a" refers to itself`),
		Entry(nil, "description: ${lag", `3: description: "${" starts a param`),
		Entry(nil, "cases:\n- name: a\n- name: a", `5: the case name "a" is already used on line 4`),
	)

	It("refuses params that multiply each other's length", func() {
		text := header + "description: ${p9}\nparams:\n  p0: xxxxxxxxxx\n"
		for i := 1; i <= 9; i++ {
			text += fmt.Sprintf("  p%d: %s\n", i, strings.Repeat(fmt.Sprintf("${p%d}", i-1), 10))
		}
		Expect(errorsOf(text)).To(HaveEach(ContainSubstring("longer than the limit of 64 KiB")))
	})
})

var _ = Describe("Errorf", func() {
	DescribeTable("names the line where a value was given, or the nearest around it",
		func(path string, line int) {
			spec := specOf(header + `targets: [a]
controller:
  gracePeriod: 1s
  options:
    a.b: c
faults:
  - {kind: crash, at: 1s}
  - at: 1s
    kind: drift
cases:
  - controller: {workers: 2}
    expect: {invariant/x: all}
`)
			Expect(spec.Errorf(path, "no %d", 1)).To(MatchError(fmt.Sprintf("s.yaml:%d: no 1", line)))
		},
		EntryDescription("%s"),
		Entry(nil, "targets", 3),
		Entry(nil, "controller.gracePeriod", 5),
		Entry(nil, "controller.options.a.b", 7),
		Entry(nil, "faults[1].kind", 11),
		Entry(nil, "faults[1].op", 10),
		Entry(nil, "controller.workers", 13),
		Entry(nil, "expect.invariant/x", 14),
		Entry(nil, "cloud.ids", 1),
	)

	It("names the scenario of a Spec written in Go, and wraps", func() {
		err := scenarios.New("mine").Errorf("seed", "bad: %w", io.EOF)
		Expect(err).To(MatchError(`scenario "mine": bad: EOF`))
		Expect(err).To(MatchError(io.EOF))
	})
})
