package cloud

import (
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/scenarios"
)

type tokenKey struct{ kind, token string }

// A token is what the cloud remembers of an idempotent create.
type token struct {
	request fakecloud.CreateRequest
	first   *fakecloud.Resource
	entry   *entry
	life    int
	at      time.Duration
}

// honoured returns the request's token, or "" in a cloud that ignores tokens.
func (l *Ledger) honoured(r fakecloud.CreateRequest) string {
	if l.config.Tokens == scenarios.IgnoreTokens {
		return ""
	}
	return r.Token
}

func (l *Ledger) remember(r fakecloud.CreateRequest, e *entry) {
	if l.honoured(r) != "" {
		l.tokens[tokenKey{r.Kind, r.Token}] = token{request: r, first: e.truth(), entry: e, life: e.life, at: l.sim.Now()}
	}
}

// replay answers a create whose token the cloud knows.
func (l *Ledger) replay(r fakecloud.CreateRequest) (first fakecloud.Resource, known bool, err error) {
	t, known := l.tokens[tokenKey{r.Kind, r.Token}]
	if !known || l.sim.Now()-t.at >= l.config.TokenLifetime {
		return first, false, nil
	}
	gone := t.entry.truth() == nil || t.entry.life != t.life
	switch {
	case gone && l.config.SpentTokens == scenarios.IgnoreTokens:
		return first, false, nil
	case gone && l.config.SpentTokens == scenarios.RejectTokens:
		return first, true, refuse(fakecloud.TokenSpent, t.entry.key)
	case !sameParameters(r, t.request):
		return first, true, refuse(fakecloud.TokenMismatch, fakecloud.Key{Kind: r.Kind})
	case l.config.Tokens == scenarios.RejectTokens:
		return first, true, refuse(fakecloud.TokenReused, t.entry.key)
	}
	return clone(t.first), true, nil
}

func sameParameters(a, b fakecloud.CreateRequest) bool {
	return a.Name == b.Name && maps.Equal(a.Fields, b.Fields) && maps.Equal(a.Tags, b.Tags) && slices.Equal(a.Parents, b.Parents)
}
