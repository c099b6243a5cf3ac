package kube_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// A randomWalk sends a seeded sequence of random requests to both servers.
type randomWalk struct {
	*contract
	*rand.Rand
	versions []string
}

func pick[T any](w *randomWalk, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *randomWalk) metadata(name string) string {
	return "metadata: {name: " + name + ", " + pick(w, "", "", "labels: {tier: web}", "labels: {tier: db}", "annotations: {a: b}",
		"finalizers: [example.com/one]", "finalizers: [example.com/one, example.com/two]") + "}"
}

func (w *randomWalk) content(in collection) string {
	if in != widgets {
		return "data: {" + pick(w, "a: Yg==", "a: eA==", "b: Yg==", "a: Yg==, b: eA==", "'not valid': Yg==") + "}"
	}
	return fmt.Sprintf("spec: {size: %d, %s}", pick(w, 1, 1, 1, 2, 2, 3, 101), pick(w, "", "", "colour: blue", "tags: {a: b}", "tags: {c: d}",
		"zones: [a]", "zones: [b, c]", "rules: [{name: r}]", "rules: [{name: r, weight: 2}, {name: s}]", "steps: [one]"))
}

func (w *randomWalk) status() string {
	return "status: {" + pick(w, "id: x", "id: z", "phase: Ready", "phase: Lost", "conditions: [{type: Ready, status: ok}]",
		"conditions: [{type: Ready, status: bad, reason: r}, {type: Synced, status: ok}]", "conditions: [{type: Synced, status: bad}]") + "}"
}

// appliedStatus never gives up the conditions. Doing that after another manager
// has edited them meets a fault in Kubernetes 1.34 that the model lacks: see
// "Known differences" in docs/api-server.md.
func (w *randomWalk) appliedStatus() string {
	return fmt.Sprintf("status: {conditions: [{type: Ready, status: %s}%s], %s}",
		pick(w, "ok", "bad"), pick(w, "", ", {type: Synced, status: ok}"), pick(w, "", "id: x", "phase: Ready", "phase: Lost"))
}

func (w *randomWalk) step() reply {
	in, name := pick(w, widgets, widgets, widgets, configMaps, secrets), pick(w, "a", "b")
	whole := w.metadata(name) + ", " + w.content(in)
	manager := "?fieldManager=" + pick(w, "one", "two")
	force := pick(w, "", "&force=true")
	return pick(w,
		func() reply { return w.post(anyCode, in, whole) },
		func() reply { return w.post(anyCode, in, whole) },
		func() reply { return w.get(anyCode, in, name) },
		func() reply { return w.get(200, in, pick(w, "", "?labelSelector=tier=web")) },
		func() reply { return w.update(anyCode, in, name+manager, pick(w, whole, w.metadata(name), "")) },
		func() reply {
			return w.update(anyCode, in, name, "metadata: {resourceVersion: "+pick(w, w.versions...)+"}, "+w.content(in))
		},
		func() reply { return w.update(anyCode, widgets, name+"/status", pick(w, w.status(), "")) },
		func() reply {
			return w.merge(anyCode, in, name+manager, pick(w, whole, "metadata: {finalizers: null}"))
		},
		func() reply { return w.merge(anyCode, widgets, name+"/status", w.status()) },
		func() reply { return w.apply(anyCode, in, name+manager+force, whole) },
		func() reply {
			return w.apply(anyCode, widgets, name+"/status"+manager+force, "metadata: {name: "+name+"}, "+w.appliedStatus())
		},
		func() reply {
			return w.delete(anyCode, in, name, pick(w, "", "", "propagationPolicy: Background", "propagationPolicy: Foreground"))
		},
	)()
}

var _ = Describe("contract: random requests", func() {
	seeds := uint64(20)
	if text := os.Getenv("CONTRACT_SEEDS"); text != "" {
		seeds = must(strconv.ParseUint(text, 10, 64))
	}
	for seed := range seeds {
		contractCase(fmt.Sprintf("seed %d", seed), func(c *contract) {
			w := &randomWalk{contract: c, Rand: rand.New(rand.NewPCG(seed, 0)), versions: []string{c.add(widgets, "name: a").version()}}
			codes := map[int]int{}
			for range 80 {
				r := w.step()
				codes[r.Code]++
				if r.field("metadata.uid") != nil {
					w.versions = append(w.versions[max(0, len(w.versions)-2):], r.version())
				}
			}
			Expect(codes[200]+codes[201]).To(BeNumerically(">=", 20), "too few requests got through to prove anything: %v", codes)
		})
	}
})
