package reports_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/soaksim/soaksim/reports"
)

var _ = Describe("Read", func() {
	var dir, path string
	BeforeEach(func() {
		dir = writeReport(leakyReport("s"))
		path = filepath.Join(dir, "report.json")
	})

	It("takes a file or its folder, with a byte order mark and fields that it does not know", func() {
		writeFile(dir, "report.json", "\uFEFF"+strings.Replace(readFile(dir, "report.json"), "{", `{"later": [1],`, 1))
		Expect(reports.Read(path)).To(HaveField("Runs", HaveLen(1)))
		Expect(reports.Read(dir)).To(HaveField("Runs", HaveLen(1)))
	})

	DescribeTable("takes UTF-16 with a byte order mark",
		func(order unicode.Endianness) {
			want := leakyReport("réseau 😀")
			dir := writeReport(want)
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(readFile(dir, "report.json"))
			Expect(err).NotTo(HaveOccurred())
			writeFile(dir, "report.json", encoded)
			Expect(reports.Read(dir)).To(Equal(want))

			writeFile(dir, "report.json", encoded[:len(encoded)-1])
			Expect(reports.Read(dir)).Error().To(MatchError(MatchRegexp(`report.json:\d+: not valid JSON`)), "half a character is left")
		},
		Entry("little-endian", unicode.LittleEndian),
		Entry("big-endian", unicode.BigEndian),
	)

	It("names a file that is missing", func() {
		Expect(os.Remove(path)).To(Succeed())
		Expect(reports.Read(dir)).Error().To(And(MatchError(os.ErrNotExist), MatchError(HavePrefix(path+": "))))
	})

	It("refuses a file that is too large", func() {
		Expect(os.Truncate(path, 256<<20+1)).To(Succeed())
		Expect(reports.Read(path)).Error().To(MatchError(HaveSuffix("larger than the limit of 256 MiB for a report")))
	})

	DescribeTable("refuses what is no report",
		func(data, why string) {
			writeFile(dir, "report.json", data)
			Expect(reports.Read(path)).Error().To(MatchError(HavePrefix(path + why)))
		},
		Entry(nil, "", ":1: not valid JSON"),
		Entry(nil, "{\n\"runs\": [", ":2: not valid JSON"),
		Entry(nil, "[]", ":1: not a soaksim report"),
		Entry(nil, "{}", ":1: not a soaksim report"),
		Entry("a newer format", "{\"runs\": 1,\n\"formatVersion\": 2}", ":2: formatVersion is 2, and this release reads up to 1"),
	)

	DescribeTable("gives the line and the cause",
		func(from, to, why string) {
			before, after, found := strings.Cut(readFile(dir, "report.json"), from)
			Expect(found).To(BeTrue())
			writeFile(dir, "report.json", before+to+after)
			Expect(reports.Read(path)).Error().To(MatchError(HavePrefix(fmt.Sprintf("%s:%d: %s", path, 1+strings.Count(before, "\n"), why))))
		},
		Entry(nil, `"seed": 1`, `"seed": one`, "not valid JSON: invalid character 'o'"),
		Entry(nil, `"seed": 1`, `"seed": "1"`, "runs.seed cannot be a JSON string"),
		Entry(nil, `"iterations": 1000`, `"iterations": -1`, "runs.0.iterations is -1"),
		Entry(nil, `"leak": 2`, `"leak": 1001`, "runs.0.findings.leak is 1001, and must be from 0 to 1000"),
		Entry(nil, `"leak": "none"`, `"leak": "few"`, `runs.0.expect.leak is "few"`),
		Entry(nil, `"untiedCreates": 0`, `"untiedCreates": 1001`, "runs.0.untiedCreates is 1001"),
		Entry(nil, `"wallSeconds": 3.1`, `"wallSeconds": 1e308`, "runs.0.wallSeconds cannot be"),
		Entry(nil, `"digest": "0`, `"digest": "x`, "runs.0.digest is"),
		Entry(nil, `"verdict": "failed"`, `"verdict": "\u001b[2J"`, `verdict is "\x1b[2J"`),
		Entry(nil, `"passed": false`, `"shard": {"index": 2, "count": 2}`, "shard.index is 2, and must be from 0 to 1"),
		Entry(nil, `"passed": false`, `"baseline": {"known": [{"count": 1}]}`, "baseline.known.0.count is 1"),
	)
})
