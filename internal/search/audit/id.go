package audit

import (
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

// idOf returns an ID such as "leak-network-lost-create-reply".
func idOf(s symptom, circumstances []circumstance) string {
	const maxLength = 200
	if circumstances[0] == restore || circumstances[0] == blankedID {
		// These take the ID away, and it does not matter when.
		s.manner = ""
	}
	return escape.Slug(strings.Join([]string{string(s.finding), s.kind, string(s.manner), nameOfStory(circumstances)}, " "), maxLength)
}

// nameOfStory names what a story takes. Where that is several things, it does not say which faults cut the controller's work short. Many
// would do, such as any that leaves a create in doubt while the user edits the object, and a seed decides which is found first.
func nameOfStory(circumstances []circumstance) string {
	if len(circumstances) == 1 {
		return string(circumstances[0])
	}
	var names []string
	for _, c := range circumstances {
		if !c.cutsWorkShort() && c != staleCache {
			names = append(names, string(c))
		}
	}
	faulty := slices.ContainsFunc(circumstances, circumstance.cutsWorkShort)
	if slices.Contains(circumstances, staleCache) && (len(names) == 0 || !faulty) {
		names = append(names, string(staleCache))
	}
	switch {
	case len(names) == 0:
		return "several faults"
	case faulty:
		names = append(names, "a fault")
	}
	return strings.Join(names, " and ")
}

// cutsWorkShort reports whether a circumstance is one of those that end a reconcile early, or hold it up.
func (c circumstance) cutsWorkShort() bool {
	need := needOf([]circumstance{c})
	return need == result.NeedsRestart || need == result.NeedsError || need == result.NeedsLostReply ||
		c == conflict || c == slowCall || c == lateRequest
}
