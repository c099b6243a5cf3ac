package cloud

import (
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/scenarios"
)

// A tokenKey identifies an idempotency token. Each kind of resource has its own.
type tokenKey struct{ kind, token string }

// A token is what the cloud remembers of a create that carried an idempotency token: the request, the
// work that it began, and which incarnation of the resource that made.
type token struct {
	request fakecloud.CreateRequest
	*work
	incarnation int
}

// effectiveToken returns the request's token, or "" in a cloud that ignores tokens.
func (l *Ledger) effectiveToken(r fakecloud.CreateRequest) string {
	if l.config.Tokens == scenarios.IgnoreTokens {
		return ""
	}
	return r.Token
}

// rememberToken notes that a request's token, if it has one, has made a resource.
func (l *Ledger) rememberToken(r fakecloud.CreateRequest, w *work) {
	if l.effectiveToken(r) != "" {
		l.tokens[tokenKey{r.Kind, r.Token}] = token{request: r, work: w, incarnation: w.entry.incarnation}
	}
}

// answerKnownToken answers a create whose token the cloud has seen, with the first result or with an
// error, as the scenario says. If known is false, the create goes ahead as a new one.
func (l *Ledger) answerKnownToken(r fakecloud.CreateRequest) (first fakecloud.Resource, known bool, err error) {
	t, known := l.tokens[tokenKey{r.Kind, r.Token}]
	if !known || l.sim.Now()-t.beganAt >= l.config.TokenLifetime {
		return first, false, nil
	}
	gone := t.entry.current() == nil || t.entry.incarnation != t.incarnation
	switch {
	case gone && l.config.SpentTokens == scenarios.IgnoreTokens:
		return first, false, nil
	case gone && l.config.SpentTokens == scenarios.RejectTokens:
		return first, true, refusal(fakecloud.TokenSpent, t.entry.key)
	case !sameParameters(r, t.request):
		return first, true, refusal(fakecloud.TokenMismatch, fakecloud.Key{Kind: r.Kind})
	case l.config.Tokens == scenarios.RejectTokens:
		return first, true, refusal(fakecloud.TokenReused, t.entry.key)
	}
	l.latestWork = t.work
	return clone(t.first), true, nil
}

func sameParameters(a, b fakecloud.CreateRequest) bool {
	return a.Name == b.Name && maps.Equal(a.Fields, b.Fields) && maps.Equal(a.Tags, b.Tags) && slices.Equal(a.Parents, b.Parents)
}
