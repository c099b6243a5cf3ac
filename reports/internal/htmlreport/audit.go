package htmlreport

import (
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// An auditView is the data of the template in audit.html.
type auditView struct {
	// Groups make up the list at the top, and each of Causes has a section.
	Groups   []describe.Group
	Causes   []causeView
	Unseen   string
	Searches []describe.Search
}

// A causeView is one cause, as its own section shows it.
type causeView struct {
	describe.Cause
	Failure failureView
}

func newAuditView(r *result.Report) *auditView {
	view := &auditView{Groups: describe.Groups(r), Unseen: describe.UnseenLine(r), Searches: describe.Searches(r)}
	for _, c := range describe.Causes(r) {
		failure := newFailureView(c.Story)
		failure.Open, failure.FirstSeen = c.Fails, ""
		view.Causes = append(view.Causes, causeView{Cause: c, Failure: failure})
	}
	return view
}
