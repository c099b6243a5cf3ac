package fault

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

func init() {
	register(Kind{Name: "missed-read", Trigger: CallOnly, Scope: OnCalls, Required: []string{"for"}, Validate: validateMissedRead, AffectCall: readBehind})
}

var cloudReads = []history.Op{history.CloudGet, history.CloudList}

func validateMissedRead(given map[string]string) []Problem {
	if slices.ContainsFunc(cloudReads, history.Op(given["op"]).Matches) {
		return nil
	}
	return []Problem{{Field: "op", Message: "a missed read strikes cloud.get or cloud.list, not " + given["op"]}}
}

// readBehind has a read answered by a replica that is behind, and so misses the latest writes.
func readBehind(_ World, f Firing, _ *sim.FaultEffect) bool {
	if !slices.Contains(cloudReads, f.Call.Op) {
		return false
	}
	f.Call.Behind = max(f.Call.Behind, f.Length)
	return true
}
