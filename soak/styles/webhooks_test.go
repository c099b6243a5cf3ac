package styles_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
)

var (
	noWebhook  = newTarget()
	hasWebhook = newTarget(behaves(func(op *operator) {
		op.mgr.GetWebhookServer().Register("/validate-machine", http.NotFoundHandler())
		op.mgr.GetWebhookServer().Register("/mutate-machine", http.NotFoundHandler())
	}))
)

var _ = It("warns once that a manager's webhooks are not called, and only if it has some", func() {
	r := run(hasWebhook, calm)
	Expect(r.Verdict).To(Equal(result.Passed))
	Expect(r.Warnings).To(ConsistOf(MatchRegexp("webhooks are not called.*: /mutate-machine, /validate-machine$")))
	Expect(run(noWebhook, calm).Warnings).To(BeEmpty())
})
