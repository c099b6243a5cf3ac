package reports

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/literal"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// maxAcceptedBytes is the size of the largest list of accepted causes.
const maxAcceptedBytes = 1 << 20

// acceptedLine matches a line of that list, less its comment. It may be written as an item of a YAML list.
var acceptedLine = regexp.MustCompile(`^(?:-\s+)?["']?([a-z0-9]+(?:-[a-z0-9]+)+)["']?$`)

// ReadAccepted returns the IDs in a list of accepted causes, such as the causes.txt that Write makes. It has one on each
// line, and "#" starts a comment. A file whose name ends in ".json" is the report of an audit, all of whose causes are accepted.
func ReadAccepted(path string) ([]string, error) {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return causesInReport(path)
	}
	data, err := readLimited(path, maxAcceptedBytes, "a list of causes")
	if err == nil {
		data, err = text.Decode(data, transform.Nop)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", escape.Line(path), withoutPath(err))
	}
	ids := []string{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		switch m := acceptedLine.FindStringSubmatch(strings.ToLower(line)); {
		case line == "":
		case m == nil:
			return nil, fmt.Errorf("%s:%d: %s is not the ID of a cause; write one on each line, such as leak-network-lost-create-reply, and any remark after a #",
				escape.Line(path), i+1, literal.Quote(line))
		default:
			ids = append(ids, m[1])
		}
	}
	return ids, nil
}

func causesInReport(path string) ([]string, error) {
	report, err := Read(path)
	if err != nil {
		return nil, err
	}
	if !describe.IsAudit(report) {
		return nil, fmt.Errorf("%s: it is not the report of an audit, and so has no causes", escape.Line(path))
	}
	ids := []string{}
	for _, c := range report.Causes {
		ids = append(ids, c.ID)
	}
	return ids, nil
}

// Accept marks the causes of an audit that have these IDs, and no others, as accepted, and judges it again. It lists
// in Unseen the IDs that no cause has, unless the report is of a shard or its search was stopped.
func Accept(r *result.Report, ids []string) {
	unseen := slices.Compact(slices.Sorted(slices.Values(ids)))
	for i := range r.Causes {
		c := &r.Causes[i]
		c.Accepted = slices.Contains(ids, c.ID)
		unseen = slices.DeleteFunc(unseen, func(id string) bool { return id == c.ID })
	}
	r.Unseen = nil
	if r.Shard == nil && !slices.ContainsFunc(r.Runs, func(run result.Run) bool { return run.Audit == nil || run.Audit.Stopped != "" }) {
		r.Unseen = unseen
	}
	verdict.Judge(r)
}

// renderCauses returns the contents of causes.txt, which ReadAccepted reads.
func renderCauses(r *result.Report) []byte {
	list := []byte("# The causes that an audit found. Commit those that you accept, and give the file to --accept.\n")
	for _, c := range describe.Causes(r) {
		list = fmt.Appendf(list, "%s  # %s\n", c.ID, c.Title)
	}
	return list
}
