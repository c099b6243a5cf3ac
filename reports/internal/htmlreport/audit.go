package htmlreport

import (
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// An auditView is the data of the template in audit.html.
type auditView struct {
	Causes   []causeView
	Unseen   string
	Searches []describe.Search
}

// A causeView is one cause, as the list of causes and its own section show it.
type causeView struct {
	describe.Cause
	Failure failureView
}

func newAuditView(r *result.Report) *auditView {
	view := &auditView{Unseen: describe.UnseenLine(r), Searches: describe.Searches(r)}
	for _, c := range describe.Causes(r) {
		failure := newFailureView(c.Story)
		failure.Open, failure.FirstSeen = c.Fails, ""
		view.Causes = append(view.Causes, causeView{Cause: c, Failure: failure})
	}
	return view
}
