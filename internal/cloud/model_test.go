package cloud_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
)

const missing = "NotFound"

// A model knows every state that each resource has been in, from the replies to writes alone.
type model struct {
	user
	random *rand.Rand
	keys   []fakecloud.Key
	states map[fakecloud.Key][]string
	// newest is the latest state that a get has shown.
	newest       map[fakecloud.Key]int
	stale, reads *int
}

func (m *model) write(step int) {
	size := strconv.Itoa(step)
	if len(m.keys) == 0 || m.random.IntN(4) == 0 {
		k := m.make(fakecloud.CreateRequest{Kind: "vpc", Fields: map[string]string{"size": size}})
		m.keys, m.states[k] = append(m.keys, k), []string{missing, size + " ready"}
		return
	}
	k := m.keys[m.random.IntN(len(m.keys))]
	if m.random.IntN(4) > 0 {
		if m.resize(k, size) == "" {
			m.states[k] = append(m.states[k], size+" ready")
		}
	} else if m.Delete(ctx, k) == nil {
		m.states[k] = append(m.states[k], missing)
	}
}

func (m *model) listed() map[fakecloud.Key]string {
	all, err := m.List(ctx, fakecloud.Query{Kind: "vpc"})
	m.Expect(err).NotTo(HaveOccurred())
	shown := map[fakecloud.Key]string{}
	for _, k := range m.keys {
		shown[k] = missing
	}
	for _, r := range all {
		shown[r.Key] = r.Fields["size"] + " " + string(r.State)
	}
	return shown
}

func (m *model) read(monotonic bool) {
	for k, shown := range m.listed() {
		m.Expect(m.states[k]).To(ContainElement(shown))
	}
	for _, k := range m.keys {
		states, shown := m.states[k], m.see(k)
		m.Expect(states).To(ContainElement(shown))
		*m.reads++
		if shown != states[len(states)-1] {
			*m.stale++
		}
		if monotonic {
			ahead := slices.Index(states[m.newest[k]:], shown)
			m.Expect(ahead).To(BeNumerically(">=", 0), "a get went backwards")
			m.newest[k] += ahead
		}
	}
}

// Every read shows a state that once was true, or an injected miss; gets never go
// backwards unless asked to; and all views show the truth once chaos is over.
func TestTheCloudKeepsToItsModel(t *testing.T) {
	var stale, reads int
	for seed := range int64(100) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		lag := func() scenarios.Range {
			return scenarios.Range{Max: time.Duration(random.IntN(30)) * time.Second, Tail: random.IntN(2) == 0}
		}
		erratic := seed%2 == 0
		use(t, seed, func(c *scenarios.Cloud) {
			c.ReadDelay, c.ListDelay, c.WriteDelay = lag(), new(lag()), lag()
			if erratic {
				c.BackwardReads, c.FalseNotFound = random.Float64(), random.Float64()/2
			}
		}, func(u user) {
			m := &model{user: u, random: random, states: map[fakecloud.Key][]string{}, newest: map[fakecloud.Key]int{}, stale: &stale, reads: &reads}
			for step := range 30 {
				m.write(step)
				time.Sleep(time.Duration(random.IntN(5000)) * time.Millisecond)
				m.read(!erratic)
			}
			u.behind(func() { u.sim.EnterPhase(history.Settle) })
			for atRest := false; !atRest; time.Sleep(time.Second) {
				u.behind(func() { atRest = u.ledger.AtRest() })
			}
			listed := m.listed()
			for k, states := range m.states {
				u.Expect([]string{m.see(k), listed[k]}).To(HaveEach(states[len(states)-1]), "seed %d", seed)
			}
		})
	}
	NewWithT(t).Expect(float64(stale)/float64(reads)).To(BeNumerically("~", 0.35, 0.25), "the share of reads that were stale")
}
