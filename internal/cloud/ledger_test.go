package cloud_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/internal/iteration/recording"
	"github.com/soaksim/soaksim/scenarios"
)

var (
	ctx = context.Background()
	vpc = fakecloud.CreateRequest{Kind: "vpc", Name: "main", Fields: map[string]string{"size": "1"}, Tags: map[string]string{"team": "a"}}
)

// A user calls a cloud that has no latency, in virtual time.
type user struct {
	Gomega
	fakecloud.Cloud
	sim     *recording.Sim
	process *recording.Process
	ledger  *cloud.Ledger
}

func use(t *testing.T, seed int64, configure func(*scenarios.Cloud), act func(u user)) {
	t.Helper()
	useKinds(t, seed, []fakecloud.Kind{{Name: "vpc", DriftField: "size"}, {Name: "subnet"}}, configure, act)
}

func useKinds(t *testing.T, seed int64, kinds []fakecloud.Kind, configure func(*scenarios.Cloud), act func(u user)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		config := scenarios.New("").Cloud
		config.Latency = scenarios.Range{}
		configure(&config)
		u := user{Gomega: NewWithT(t), sim: recording.New(seed)}
		u.sim.EnterPhase(history.Chaos)
		u.process = u.sim.StartProcess("p#1")
		u.ledger = cloud.New(u.sim, config, kinds)
		u.Cloud = u.ledger.Conn(u.process, func() int { return 1 })
		go func() { _ = u.sim.Run() }()
		defer u.behind(u.sim.Stop)
		act(u)
	})
}

// behind does something on the scheduler's goroutine.
func (u user) behind(do func()) { u.process.Do("", do) }

func (u user) make(r fakecloud.CreateRequest) fakecloud.Key {
	made, err := u.Create(ctx, r)
	u.Expect(err).NotTo(HaveOccurred())
	return made.Key
}

func (u user) createCode(r fakecloud.CreateRequest) fakecloud.Code {
	_, err := u.Create(ctx, r)
	return fakecloud.CodeOf(err)
}

// see returns the size and state that a get shows, or its error's code.
func (u user) see(k fakecloud.Key) string {
	r, err := u.Get(ctx, k)
	if err != nil {
		return string(fakecloud.CodeOf(err))
	}
	return r.Fields["size"] + " " + string(r.State)
}

func (u user) resize(k fakecloud.Key, size string) fakecloud.Code {
	_, err := u.Update(ctx, k, func(r *fakecloud.Resource) error { r.Fields["size"] = size; return nil })
	return fakecloud.CodeOf(err)
}

func (u user) truth() (all []fakecloud.Resource) {
	u.behind(func() { all = u.ledger.Resources() })
	return all
}

func asIs(*scenarios.Cloud) {}

func seconds(n int) scenarios.Range { return scenarios.Fixed(time.Duration(n) * time.Second) }

func TestReadsLagEachKindOfWrite(t *testing.T) {
	use(t, 1, func(c *scenarios.Cloud) { c.ReadDelay = seconds(10) }, func(u user) {
		k := u.make(vpc)
		for _, step := range []struct {
			write         func()
			before, after string
		}{
			{func() {}, "NotFound", "1 ready"},
			{func() { u.resize(k, "2") }, "1 ready", "2 ready"},
			{func() { u.Expect(u.Delete(ctx, k)).To(Succeed()) }, "2 ready", "NotFound"},
		} {
			step.write()
			time.Sleep(9 * time.Second)
			u.Expect(u.see(k)).To(Equal(step.before))
			time.Sleep(time.Second)
			u.Expect(u.see(k)).To(Equal(step.after))
		}
	})
}

func TestGetsListsAndWritesLagSeparately(t *testing.T) {
	use(t, 1, func(c *scenarios.Cloud) { c.ListDelay, c.WriteDelay = new(seconds(20)), seconds(10) }, func(u user) {
		k := u.make(vpc)
		child := fakecloud.CreateRequest{Kind: "subnet", Parents: []fakecloud.Key{k}}
		u.Expect(u.see(k)).To(Equal("1 ready"))
		u.Expect([]fakecloud.Code{u.resize(k, "2"), fakecloud.CodeOf(u.Delete(ctx, k)), u.createCode(child)}).To(HaveEach(fakecloud.NotFound))
		time.Sleep(10 * time.Second)
		u.Expect(u.createCode(child)).To(BeEmpty())
		u.Expect(u.List(ctx, fakecloud.Query{Kind: "vpc"})).To(BeEmpty())
		time.Sleep(10 * time.Second)
		u.Expect(u.List(ctx, fakecloud.Query{Kind: "vpc", Tags: vpc.Tags})).To(HaveLen(1))
		u.Expect(u.List(ctx, fakecloud.Query{Kind: "vpc", Tags: map[string]string{"team": "b"}})).To(BeEmpty())
	})
}

func TestReadsGoBackwardsOnlyWithinTheirWindow(t *testing.T) {
	use(t, 1, func(c *scenarios.Cloud) { c.BackwardReads = 0.5 }, func(u user) {
		k := u.make(vpc)
		reads := func() (all []string) {
			for range 30 {
				all = append(all, u.see(k))
			}
			return all
		}
		u.Expect(reads()).To(ContainElements("NotFound", "1 ready"))
		time.Sleep(10 * time.Second)
		u.Expect(reads()).To(HaveEach("1 ready"))
	})
}

func TestNamesAndQuotas(t *testing.T) {
	for name, c := range map[string]struct {
		configure func(*scenarios.Cloud)
		second    fakecloud.Code
		id        string
	}{
		"random": {asIs, "", `^vpc-[0-9a-f]{8}$`},
		"unique": {func(c *scenarios.Cloud) { c.UniqueNames = true }, fakecloud.AlreadyExists, `^vpc-`},
		"named":  {func(c *scenarios.Cloud) { c.IDs = scenarios.NamedIDs }, fakecloud.AlreadyExists, `^main$`},
		"quota":  {func(c *scenarios.Cloud) { c.Quota = 1 }, fakecloud.QuotaExceeded, `^vpc-`},
	} {
		t.Run(name, func(t *testing.T) {
			use(t, 1, c.configure, func(u user) {
				k := u.make(vpc)
				u.Expect(k.ID).To(MatchRegexp(c.id))
				u.Expect(u.createCode(vpc)).To(Equal(c.second))
				u.Expect(u.Delete(ctx, k)).To(Succeed())
				u.Expect(u.createCode(vpc)).To(BeEmpty())
			})
		})
	}
}

func TestChildrenBlockTheirParentAndCompanionsGoWithIt(t *testing.T) {
	use(t, 1, asIs, func(u user) {
		parent := u.make(fakecloud.CreateRequest{Kind: "vpc", Companions: []fakecloud.CreateRequest{{Kind: "subnet"}}})
		child := u.make(fakecloud.CreateRequest{Kind: "subnet", Parents: []fakecloud.Key{parent}})
		u.Expect(u.Delete(ctx, parent)).To(MatchError(&fakecloud.Error{Code: fakecloud.InUse, Key: child}))
		u.Expect(u.Delete(ctx, child)).To(Succeed())
		u.Expect(u.truth()).To(ConsistOf(HaveField("CloudMade", true), HaveField("Key", parent)))
		u.Expect(u.Delete(ctx, parent)).To(Succeed())
		u.Expect(u.truth()).To(BeEmpty())
	})
}

func TestExistingResourcesAreOrdinaryOnes(t *testing.T) {
	use(t, 1, asIs, func(u user) {
		parent, child := fakecloud.Key{Kind: "vpc", ID: "old"}, fakecloud.Key{Kind: "subnet", ID: "older"}
		u.behind(func() {
			u.Expect(u.ledger.AddExisting(fakecloud.CreateRequest{Kind: "vpc", Name: "old", Fields: vpc.Fields, Companions: []fakecloud.CreateRequest{{Kind: "subnet"}}}, false /* leftover */)).To(Succeed())
			u.Expect(u.ledger.AddExisting(fakecloud.CreateRequest{Kind: "subnet", Name: "older", Parents: []fakecloud.Key{parent}}, false /* leftover */)).To(Succeed())
			u.Expect(u.ledger.CanDrift(parent)).To(BeTrue())
			u.Expect(u.ledger.CanVanish(child)).To(BeTrue())
		})
		u.Expect(u.truth()).To(HaveLen(3))
		u.Expect(u.Delete(ctx, parent)).To(MatchError(&fakecloud.Error{Code: fakecloud.InUse, Key: child}))
		u.Expect(u.Delete(ctx, child)).To(Succeed())
		u.Expect(u.Delete(ctx, parent)).To(Succeed())
		u.Expect(u.truth()).To(BeEmpty())
	})
}

func TestSlowOperations(t *testing.T) {
	for name, c := range map[string]struct {
		createFails, deleteFails float64
		want                     []string
	}{
		"both succeed":     {0, 0, []string{"1 creating", "1 ready", "1 deleting", "NotFound"}},
		"the create fails": {1, 0, []string{"1 creating", "NotFound", "NotFound", "NotFound"}},
		"the delete fails": {0, 1, []string{"1 creating", "1 ready", "1 deleting", "1 ready"}},
	} {
		t.Run(name, func(t *testing.T) {
			use(t, 1, func(cloud *scenarios.Cloud) {
				cloud.CreateTime, cloud.DeleteTime, cloud.CreateFailure, cloud.DeleteFailure = seconds(5), seconds(5), c.createFails, c.deleteFails
			}, func(u user) {
				k := u.make(vpc)
				seen := []string{u.see(k)}
				time.Sleep(6 * time.Second)
				seen = append(seen, u.see(k))
				_ = u.Delete(ctx, k)
				seen = append(seen, u.see(k))
				time.Sleep(6 * time.Second)
				u.Expect(append(seen, u.see(k))).To(Equal(c.want))
			})
		})
	}
}

func TestTokens(t *testing.T) {
	remove := func(u user, k fakecloud.Key, _ *fakecloud.CreateRequest) { u.Expect(u.Delete(ctx, k)).To(Succeed()) }
	nothing := func(user, fakecloud.Key, *fakecloud.CreateRequest) {}
	for name, c := range map[string]struct {
		configure func(*scenarios.Cloud)
		between   func(user, fakecloud.Key, *fakecloud.CreateRequest)
		code      fakecloud.Code
		sameID    bool
		resources int
	}{
		"replayed": {asIs, nothing, "", true, 1},
		"rejected": {func(c *scenarios.Cloud) { c.Tokens = scenarios.RejectTokens }, nothing, fakecloud.TokenReused, false, 1},
		"ignored":  {func(c *scenarios.Cloud) { c.Tokens = scenarios.IgnoreTokens }, nothing, "", false, 2},
		"mismatch": {asIs, func(_ user, _ fakecloud.Key, r *fakecloud.CreateRequest) { r.Fields = nil }, fakecloud.TokenMismatch, false, 1},
		"expired": {func(c *scenarios.Cloud) { c.TokenLifetime = time.Hour },
			func(user, fakecloud.Key, *fakecloud.CreateRequest) { time.Sleep(time.Hour) }, "", false, 2},
		"spent":               {asIs, remove, fakecloud.TokenSpent, false, 0},
		"spent and replayed":  {func(c *scenarios.Cloud) { c.SpentTokens = scenarios.ReplayTokens }, remove, "", true, 0},
		"spent and forgotten": {func(c *scenarios.Cloud) { c.SpentTokens = scenarios.IgnoreTokens }, remove, "", false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			use(t, 1, c.configure, func(u user) {
				r := vpc
				r.Token = "t"
				first := u.make(r)
				c.between(u, first, &r)
				second, err := u.Create(ctx, r)
				u.Expect([]any{fakecloud.CodeOf(err), second.Key == first, len(u.truth())}).To(Equal([]any{c.code, c.sameID, c.resources}))
			})
		})
	}
}

func TestThrottling(t *testing.T) {
	use(t, 1, func(c *scenarios.Cloud) { c.Throttle.Writes = scenarios.Bucket{Burst: 2, Rate: 0.5} }, func(u user) {
		k := u.make(vpc)
		u.Expect([]fakecloud.Code{u.resize(k, "2"), u.resize(k, "3")}).To(HaveExactElements(BeEmpty(), fakecloud.Throttled))
		u.Expect(u.see(k)).To(Equal("2 ready"))
		time.Sleep(2 * time.Second)
		u.Expect([]fakecloud.Code{u.resize(k, "4"), u.resize(k, "5")}).To(HaveExactElements(BeEmpty(), fakecloud.Throttled))
	})
}

func TestDriftStandsUntilItsFieldIsWritten(t *testing.T) {
	use(t, 1, asIs, func(u user) {
		k := u.make(vpc)
		drifted := func() (is bool) {
			u.behind(func() { is = !u.ledger.CanDrift(k) })
			return is
		}
		u.behind(func() { u.ledger.Drift(k) })
		u.Expect(u.Update(ctx, k, func(r *fakecloud.Resource) error { r.Fields["colour"] = "red"; return nil })).To(HaveField("Fields", HaveKeyWithValue("size", "2")))
		u.Expect(drifted()).To(BeTrue())
		u.resize(k, "1")
		u.Expect(drifted()).To(BeFalse())
	})
}

func TestWhatIsNotModelledIsRefused(t *testing.T) {
	use(t, 1, func(c *scenarios.Cloud) { c.IDs = scenarios.NamedIDs }, func(u user) {
		var heard []error
		u.behind(func() { u.ledger.OnUnsupported = func(err error) { heard = append(heard, err) } })
		u.Expect(u.createCode(fakecloud.CreateRequest{Kind: "bucket"})).To(Equal(fakecloud.Unsupported))
		u.Expect(u.createCode(fakecloud.CreateRequest{Kind: "vpc"})).To(Equal(fakecloud.Unsupported))
		u.Expect(heard).To(HaveExactElements(MatchError(ContainSubstring(`"bucket"`)), MatchError(ContainSubstring("gave no name"))))
	})
}

func TestClientsAreCounted(t *testing.T) {
	use(t, 1, asIs, func(u user) {
		client, err := u.Connect(ctx)
		u.Expect(err).NotTo(HaveOccurred())
		u.Expect(client.Close()).To(Succeed())
		u.Expect(client.Close()).NotTo(Succeed())
		u.Expect(client.Create(ctx, vpc)).Error().To(HaveOccurred())
		u.Expect(u.truth()).To(BeEmpty())
		var changes []history.HandleChange
		for _, e := range u.sim.History().Events {
			if e.Handle != nil {
				changes = append(changes, e.Handle.Change)
			}
		}
		u.Expect(changes).To(HaveExactElements(history.Opened, history.Closed, history.ClosedTwice, history.UsedAfterClose))
	})
}
