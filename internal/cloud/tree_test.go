package cloud_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/scenarios"
)

const retention = time.Minute

// treeKinds are vaults, whose deletes are soft, their keys, which go with them and whose names are unique within
// them, and locks, which keep a key from being deleted.
var treeKinds = []fakecloud.Kind{
	{Name: "vault", IDs: fakecloud.IntegerIDs, UniqueNames: true, SoftDelete: true, Retention: retention},
	{Name: "key", UniqueNames: true, DeletedWithParent: true, NameScope: func(r fakecloud.Resource) string { return r.Parents[0].ID }},
	{Name: "lock", IDs: fakecloud.UUIDs},
}

func (u user) transact(op history.Op, kind string, serve func(transaction.Tx) error) fakecloud.Code {
	return fakecloud.CodeOf(u.Cloud.(transaction.Runner).Transact(ctx, transaction.Intent{Op: op, Key: fakecloud.Key{Kind: kind}}, serve))
}

// A tree says what each write must be answered, by rules of its own.
type tree struct {
	user
	random *rand.Rand
	// known holds every resource that there has been, oldest first.
	known  []fakecloud.Resource
	exists map[fakecloud.Key]bool
	// trashedAt holds the time of each soft delete.
	trashedAt map[fakecloud.Key]time.Time
}

func (t *tree) isTrashed(k fakecloud.Key) bool {
	at, trashed := t.trashedAt[k]
	return trashed && time.Since(at) < retention
}

func (t *tree) withDescendants(k fakecloud.Key) []fakecloud.Key {
	all := []fakecloud.Key{k}
	for _, r := range t.known {
		if t.exists[r.Key] && slices.Contains(r.Parents, k) {
			all = append(all, t.withDescendants(r.Key)...)
		}
	}
	return all
}

// create makes a resource under a parent, or a vault if the key is empty.
func (t *tree) create(parent fakecloud.Key) (got, want fakecloud.Code) {
	request := fakecloud.CreateRequest{Kind: "vault", Name: string(rune('a' + t.random.IntN(3)))}
	if kind := map[string]string{"vault": "key", "key": "lock"}[parent.Kind]; kind != "" {
		request.Kind, request.Parents = kind, []fakecloud.Key{parent}
		if !t.exists[parent] {
			want = fakecloud.NotFound
		}
	}
	for _, r := range t.known {
		switch {
		case r.Kind != request.Kind || r.Kind == "lock" || r.Name != request.Name || !slices.Equal(r.Parents, request.Parents):
		case t.exists[r.Key]:
			want = fakecloud.AlreadyExists
		case t.isTrashed(r.Key):
			want = fakecloud.SoftDeleted
		}
	}
	made, err := t.Create(ctx, request)
	if err == nil {
		t.Expect(t.known).NotTo(ContainElement(HaveField("Key", made.Key)), "an ID was drawn twice")
		t.known, t.exists[made.Key] = append(t.known, made), true
	}
	return fakecloud.CodeOf(err), want
}

func (t *tree) delete(k fakecloud.Key) (got, want fakecloud.Code) {
	going := t.withDescendants(k)
	switch {
	case !t.exists[k]:
		want = fakecloud.NotFound
	case slices.ContainsFunc(going[1:], func(child fakecloud.Key) bool { return child.Kind == "lock" }):
		want = fakecloud.InUse
	default:
		for _, gone := range going {
			delete(t.exists, gone)
		}
		if k.Kind == "vault" {
			t.trashedAt[k] = time.Now()
		}
	}
	return fakecloud.CodeOf(t.Delete(ctx, k)), want
}

// leaveTrash recovers a resource, or purges it.
func (t *tree) leaveTrash(k fakecloud.Key, recovers bool) (got, want fakecloud.Code) {
	if !t.isTrashed(k) {
		want = fakecloud.NotFound
	} else if recovers {
		t.exists[k] = true
	}
	delete(t.trashedAt, k)
	if !recovers {
		return t.transact(history.CloudDelete, k.Kind, func(tx transaction.Tx) error { return tx.Purge(k) }), want
	}
	return t.transact(history.CloudCreate, k.Kind, func(tx transaction.Tx) error { _, err := tx.Recover(k); return err }), want
}

// Names, cascades and tombstones follow their rules in any order of writes, however far reads lag.
func TestTheCloudKeepsToTheRulesOfItsKinds(t *testing.T) {
	answers := map[fakecloud.Code]int{}
	for seed := range int64(100) {
		useKinds(t, seed, treeKinds, func(c *scenarios.Cloud) { c.ReadDelay = scenarios.Range{Max: time.Minute} }, func(u user) {
			m := &tree{user: u, random: rand.New(rand.NewPCG(uint64(seed), 1)), exists: map[fakecloud.Key]bool{}, trashedAt: map[fakecloud.Key]time.Time{}}
			m.create(fakecloud.Key{})
			for step := range 60 {
				var got, want fakecloud.Code
				switch k, choice := m.known[m.random.IntN(len(m.known))].Key, m.random.IntN(8); choice {
				case 0:
					got, want = m.create(fakecloud.Key{})
				case 1, 2, 3:
					got, want = m.create(k)
				case 4, 5:
					got, want = m.delete(k)
				default:
					got, want = m.leaveTrash(k, choice == 6)
				}
				answers[got]++
				u.Expect(got).To(Equal(want), "seed %d, step %d", seed, step)
				truth := map[fakecloud.Key]bool{}
				for _, r := range u.truth() {
					truth[r.Key] = true
				}
				u.Expect(maps.Equal(truth, m.exists)).To(BeTrue(), "seed %d, step %d: %v, not %v", seed, step, truth, m.exists)
				time.Sleep(time.Duration(m.random.IntN(10)) * time.Second)
			}
		})
	}
	NewWithT(t).Expect(answers).To(And(HaveLen(5), HaveEach(BeNumerically(">", 50))), "each answer must have been tried")
}

// A poll never runs ahead of the cloud or goes back, and an operation that has ended says truly how.
func TestOperationsTellTheTruth(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range int64(100) {
		random, keepsFailed := rand.New(rand.NewPCG(uint64(seed), 2)), seed%2 == 0
		useKinds(t, seed, []fakecloud.Kind{{Name: "vpc", KeepsFailed: keepsFailed}}, func(c *scenarios.Cloud) {
			c.CreateTime, c.OperationDelay, c.CreateFailure = scenarios.Range{Max: time.Minute}, scenarios.Range{Max: 30 * time.Second}, 0.5
		}, func(u user) {
			var op transaction.Operation
			u.Expect(u.transact(history.CloudCreate, "vpc", func(tx transaction.Tx) error {
				_, err := tx.Create(vpc)
				op = tx.StartOperation(fakecloud.UUIDs, 0, nil)
				return err
			})).To(BeEmpty())
			id, wasFound := op.ID, false
			for began := time.Now(); !op.Done; {
				time.Sleep(time.Duration(random.IntN(5000)) * time.Millisecond)
				u.Expect(time.Since(began)).To(BeNumerically("<", 96*time.Second))
				found := false
				u.transact(history.CloudGet, "", func(tx transaction.Tx) error { op, found = tx.PollOperation(id); return nil })
				u.Expect(found || !wasFound).To(BeTrue(), "seed %d: an operation has vanished", seed)
				wasFound = found
			}
			outcomes[op.Failed]++
			switch {
			case !op.Failed:
				u.Expect(u.truth()).To(ConsistOf(HaveField("State", fakecloud.Ready)))
			case keepsFailed:
				u.Expect(u.truth()).To(ConsistOf(HaveField("State", fakecloud.Failed)))
			default:
				u.Expect(u.truth()).To(BeEmpty())
			}
		})
	}
	NewWithT(t).Expect(outcomes).To(And(HaveLen(2), HaveEach(BeNumerically(">", 30))))
}
