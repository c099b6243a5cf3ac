package reports_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports"
	"github.com/soaksim/soaksim/result"
)

func FuzzRead(f *testing.F) {
	shard := leakyReport("s")
	shard.Shard = &result.Shard{Count: 1}
	for _, r := range []*result.Report{sample.Report(), shard, sample.WithUserText("\x1b")} {
		data, err := json.Marshal(r)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add([]byte(`{"formatVersion":1,"runs":[{"scenario":"s","iterations":1,"swept":["a","a"],"unmet":["leak"],"failures":[{"finding":"leak",
		"gracePeriod":9223372036854775807,"violation":{"at":-9223372036854775808},"history":{"events":[{},
		{"at":9223372036854775807,"process":"crashed"},{"object":{"succeeded":"9999-01-01T00:00:00Z"}},{"resource":{"change":"deleted"}}]}}]}]}`))

	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(dir, "input.json")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		r, err := reports.Read(path)
		if err != nil {
			requireTerminalSafe(t, err.Error())
			return
		}
		if merged, err := reports.Merge(map[string]*result.Report{"only": r}); err == nil {
			renderEveryFormat(t, merged, dir)
		}
		renderEveryFormat(t, r, dir)
		reports.Compare(r, leakyReport("s"))
		reports.Compare(leakyReport("s"), r)
		renderEveryFormat(t, r, dir)
	})
}

// renderEveryFormat checks that a report can be written, read back and printed safely.
func renderEveryFormat(t *testing.T, r *result.Report, dir string) {
	t.Helper()
	if err := reports.Write(dir, r); err != nil {
		t.Fatal(err)
	}
	if _, err := reports.Read(dir); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := reports.Text(&out, r, reports.Style{Dir: dir, Command: "soaksim"}); err != nil {
		t.Fatal(err)
	}
	requireTerminalSafe(t, out.String())
}

func requireTerminalSafe(t *testing.T, s string) {
	t.Helper()
	if !isTerminalSafe(s) {
		t.Fatalf("not safe for a terminal: %q", s)
	}
}
