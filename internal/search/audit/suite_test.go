package audit_test

import (
	"context"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/search/audit"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

func TestMain(m *testing.M) {
	soak.Register(retiring, searching, repairing, leaky)
	os.Exit(m.Run())
}

func TestAudit(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "audit")
}

// configFor returns the configuration of an audit of a target, with workers that last until the test ends.
func configFor(t *soak.Target) audit.Config {
	const jobs = 2
	pool := worker.NewPool(worker.Program{}, t.Name, jobs, false /* isolate */)
	DeferCleanup(pool.Close)
	// The workers are spared the end of a context, which would kill them.
	play := func(ctx context.Context, r shrink.Request) (worker.Outcome, error) {
		if ctx.Err() != nil {
			return worker.Outcome{}, ctx.Err()
		}
		return pool.Do(context.WithoutCancel(ctx), worker.Job{Spec: &r.Spec, Seed: r.Spec.Seed, Outline: true, History: r.History, Screened: r.Screened})
	}
	return audit.Config{
		Target: t.Name, Settings: scenarios.New("audit"), Shard: result.Shard{Count: 1}, Jobs: jobs,
		Play:     func(ctx context.Context, _ int, r shrink.Request) (worker.Outcome, error) { return play(ctx, r) },
		Replay:   play,
		OnPlayed: func(audit.Played) {}, OnCause: func(result.Cause) {},
	}
}
