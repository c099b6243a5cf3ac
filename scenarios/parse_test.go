package scenarios_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

const clean = header + `iterations: 2000
duration: 24h
controller:
  gracePeriod: 90s
  disconnect: false
cloud:
  ids: named
  readDelay: 1s..20s longtail
faults:
  - {kind: crash, op: "*", when: before, probability: 0.05}
  - {kind: error, op: cloud.get, probability: 0.05}
expect: {leak: 3%..7%, stuck: some}
`

const sloppy = `APIVERSION: Soaksim/V1   # a comment
Name: test
x-rare: &rare {probability: 5%}
Iterations: "2000"
duration: 1d
workload:
  # objects: 3
controller: {GracePeriod: 1m 30s, disconnect: "No"}
cloud: {ids: Named, readdelay: 1s .. 20s LongTail}
faults:
  - {<<: *rare, kind: Crash, op: *, when: BEFORE}
  - <<: *rare
    kind: ERROR
    op: Cloud.Get
expect: {Leak: 0.03 .. 0.07, STUCK: Some}
`

const asJSON = `{
	"$schema": "./soaksim.schema.json",
	"apiVersion": "soaksim/v1", "name": "test", "description": null,
	"iterations": 2e3, "duration": "24h",
	"controller": {"gracePeriod": "90s", "disconnect": false},
	"cloud": {"ids": "named", "readDelay": "1s..20s longtail"},
	"faults": [
		{"kind": "crash", "op": "*", "when": "before", "probability": 0.05},
		{"kind": "error", "op": "cloud.get", "probability": "0.05"}
	],
	"expect": {"leak": "3%..7%", "stuck": "some"}
}`

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func numbers(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(i + 1)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

var _ = Describe("Parse", func() {
	It("gives the defaults to a scenario with only a name", func() {
		Expect(specJSON(specOf(header))).To(Equal(specJSON(scenarios.New("test"))))
	})

	DescribeTable("reads one scenario however it was saved",
		func(text string) {
			want := scenarios.New("test")
			want.Iterations, want.Duration = 2000, 24*time.Hour
			want.Controller.GracePeriod, want.Controller.Disconnect = new(90*time.Second), new(false)
			want.Cloud.IDs = scenarios.NamedIDs
			want.Cloud.ReadDelay = scenarios.Range{Min: time.Second, Max: 20 * time.Second, Tail: true}
			want.Faults = []scenarios.Fault{
				{Kind: scenarios.Crash, Op: "*", When: scenarios.Before, Probability: new(0.05)},
				{Kind: scenarios.Error, Op: "cloud.get", Probability: new(0.05)},
			}
			want.Expect = map[result.Finding]result.Expectation{result.Leak: "3%..7%", result.Stuck: result.Some}
			Expect(specJSON(specOf(text))).To(Equal(specJSON(want)))
		},
		Entry("clean", clean),
		Entry("with other spellings, anchors and comments", sloppy),
		Entry("as JSON", asJSON),
		Entry("with a byte order mark", "\ufeff"+clean),
		Entry("with CRLF", strings.ReplaceAll(sloppy, "\n", "\r\n")),
		Entry("as little-endian UTF-16", utf16(clean, unicode.LittleEndian, unicode.UseBOM)),
		Entry("as big-endian UTF-16 JSON", utf16(asJSON, unicode.BigEndian, unicode.UseBOM)),
		Entry("as UTF-16 with no mark", utf16(clean, unicode.LittleEndian, unicode.IgnoreBOM)),
		Entry("between document markers", "---\n"+clean+"...\n---\n"),
	)

	It("reads several documents as several scenarios", func() {
		text := header + "---\napiVersion: soaksim/v1\nname: </script>\ndescription: second\n"
		all, err := scenarios.Parse("s.yaml", []byte(text))
		Expect(err).NotTo(HaveOccurred())
		Expect(all).To(HaveExactElements(
			HaveField("Name", "test"),
			And(HaveField("Name", "</script>"), HaveField("Description", "second"), HaveField("File", "s.yaml"), HaveField("Text()", text)),
		))
	})

	It("keeps the letter case of the target's own names", func() {
		spec := specOf(header + "targets: Mine\ncontroller: {options: {Mode: Fast, mode: 010}}\nexpect: {Invariant/Tagged: ALL}")
		Expect(spec.Targets).To(Equal([]string{"Mine"}))
		Expect(spec.Controller.Options).To(Equal(map[string]string{"Mode": "Fast", "mode": "010"}))
		Expect(spec.Expect).To(Equal(map[result.Finding]result.Expectation{"invariant/Tagged": result.All}))
	})

	DescribeTable("reports a mistake once, at its line",
		func(text, want string) {
			Expect(errorsOf(header + text)).To(HaveExactElements(HavePrefix("s.yaml:" + want)))
		},
		EntryDescription("%[2]s"),
		Entry(nil, "iteratons: 5", `3: unknown field "iteratons"; did you mean "iterations"?`),
		Entry(nil, "cloud:\n  readDelya: 5s", `4: cloud: unknown field "readDelya"; did you mean "readDelay"?`),
		Entry(nil, "workload:\nobjects: 5", `4: unknown field "objects"; did you mean "workload.objects"?`),
		Entry(nil, "cases: [{seed: 5}]", `3: cases[0]: unknown field "seed"; it belongs at the top level`),
		Entry(nil, "workload: {objects:5}", `3: workload: "objects:5" needs a space after its colon`),
		Entry(nil, "cloud: {ids: nmaed}", `3: cloud.ids: unknown value "nmaed"; did you mean "named"?`),
		Entry(nil, "cloud: {profile: aws-ec3}", `3: cloud.profile: unknown profile "aws-ec3"; did you mean "aws-ec2"?`),
		Entry(nil, "expect:\n  leek: some", `4: expect: unknown finding "leek"; did you mean "leak"?`),
		Entry(nil, "expect: {leak: somme}", `3: expect.leak: unknown expectation "somme"; did you mean "some"?`),
		Entry(nil, "expect: {leak: 1}", `3: expect.leak: "1" is not an expectation`),
		Entry(nil, "expect: {leak: 0.5..7%}", `3: expect.leak: "0.5..7%" is not an expectation`),
		Entry(nil, "expect: {leak: 3..7}", `3: expect.leak: the rates in "3..7" must lie between 0% and 100%`),
		Entry(nil, "expect: {leak: 7%..3%}", `3: expect.leak: the range 7%..3% is reversed; write 3%..7%`),
		Entry(nil, "expect:\n  leak: all\n  Leak: any", `5: the key "Leak" is repeated; it is already given on line 4`),
		Entry(nil, "seed: 1\nSeed: 2", `4: the key "Seed" is repeated; it is already given on line 3`),
		Entry(nil, "duration: 30", `3: duration: "30" has no unit`),
		Entry(nil, "duration: 1m..2m", `3: duration: "1m..2m" is a range`),
		Entry(nil, "duration: never", `3: duration: never is valid only for`),
		Entry(nil, "duration: -1s", `3: duration: cannot be negative`),
		Entry(nil, "duration:", `3: duration: has no value`),
		Entry(nil, "duration: [1m]", `3: duration: needs a single value, not a list`),
		Entry(nil, "cloud: aws", `3: cloud: needs a mapping, not "aws"`),
		Entry(nil, "faults: {kind: crash}", `3: faults: needs a list, not a mapping`),
		Entry(nil, "targets: a, b", `3: targets: write several names as a list`),
		Entry(nil, "cloud: {latency: 5s..1s}", `3: cloud.latency: the range 5s..1s is reversed; write 1s..5s`),
		Entry(nil, "cloud: {latency: 0s...5s}", `3: cloud.latency: "0s...5s" is not a range`),
		Entry(nil, "cloud: {latency: 1s-5s}", `3: cloud.latency: "1s-5s" is not a range`),
		Entry(nil, "cloud: {latency: 1..5s}", `3: cloud.latency: "1" has no unit`),
		Entry(nil, "workload: {deleteAfter: 1m..never}", `3: workload.deleteAfter: never cannot be an end of a range`),
		Entry(nil, "cloud: {falseNotFound: 5}", `3: cloud.falseNotFound: a probability is between 0 and 1, not 5; for 5 percent write 5% or 0.05`),
		Entry(nil, "cloud: {falseNotFound: 101%}", `3: cloud.falseNotFound: a probability is between 0 and 1`),
		Entry(nil, "cloud: {throttle: {reads: {burst: 5}}}", `3: cloud.throttle.reads: a bucket needs both burst and rate`),
		Entry(nil, "cloud: {throttle: {reads: {burst: 5, rate: fast}}}", `3: cloud.throttle.reads.rate: "fast" is not a number`),
		Entry(nil, "controller: {backoff: 0s..1m}", `3: controller.backoff: must stay above 0s`),
		Entry(nil, "controller: {backoff: 1s..1m longtail}", `3: controller.backoff: cannot be longtail`),
		Entry(nil, "duration: 0s", `3: duration: must stay above 0s`),
		Entry(nil, "settle: 0s", `3: settle: must stay above 0s`),
		Entry(nil, "iterations: 0", `3: iterations: must be at least 1, not 0`),
		Entry(nil, "iterations: 1000000001", `3: iterations: 1000000001 is above the limit`),
		Entry(nil, "seed: 9007199254740992", `3: seed: 9007199254740992 is above the limit of 9007199254740991`),
		Entry(nil, "workload: {objects: 10001}", `3: workload.objects: 10001 is above the limit of 10000`),
		Entry(nil, "controller: {replicas: 101}", `3: controller.replicas: 101 is above the limit of 100`),
		Entry(nil, "controller: {workers: 1001}", `3: controller.workers: 1001 is above the limit of 1000`),
		Entry(nil, "description: "+strings.Repeat("x", 64<<10+1), `3: description: the text is longer than the limit of 64 KiB`),
		Entry(nil, "---\n"+header, `5: the scenario name "test" is already used at s.yaml:2`),
		Entry(nil, "description: ${a}${b}\nmatrix:\n  a: "+numbers(40)+"\n  b: "+numbers(40),
			`4: the cases and the matrix make more than the limit of 1000 runs`),
		Entry(nil, "seed: ${a}\nmatrix: {a: "+numbers(1000)+"}\ntargets: "+numbers(1000),
			`1: the runs of this file hold more than the limit of 250000 values`),
		Entry(nil, "seed: ${a}\nmatrix: {a: "+numbers(1000)+"}\ndescription: ${b}\nparams: {b: "+strings.Repeat("x", 60_000)+"}",
			`5: the runs of this file hold more than the limit of 250000 values`),
	)

	DescribeTable("refuses what is no scenario",
		func(text, want string) { Expect(errorsOf(text)).To(HaveExactElements(HavePrefix(want))) },
		Entry("an empty file", "# nothing\n", "s.yaml:1: the file holds no scenario"),
		Entry("a list", "- a", "s.yaml:1: a scenario is a mapping"),
		Entry("a report", `{"formatVersion": 1, "runs": []}`, "s.yaml:1: apiVersion is missing"),
		Entry("a manifest", "kind: Job\napiVersion: batch/v1", `s.yaml:2: unknown apiVersion "batch/v1"; did you mean "soaksim/v1"?`),
		Entry("no name", "apiVersion: soaksim/v1", "s.yaml:1: name: every scenario needs one"),
	)

	It("reports the mistakes of every case together, each once", func() {
		Expect(errorsOf(header + "settle: 5\nsead: 1\ncases:\n- {iterations: 0}\n- {duration: -1m}")).To(ConsistOf(
			HavePrefix("s.yaml:3: settle"), HavePrefix("s.yaml:4: unknown field"),
			HavePrefix("s.yaml:6: iterations"), HavePrefix("s.yaml:7: duration"),
		))
	})

	It("bounds the errors", func() {
		errs := errorsOf(header + "faults:\n" + strings.Repeat("- {kind: crash}\n", 500))
		Expect(errs).To(HaveLen(21))
		Expect(errs[20]).To(Equal("stopped after 20 errors"))
	})
})
