package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/result"
)

const (
	pending   = "op: kube.update, sets: crossplane.io/external-create-pending"
	succeeded = "op: kube.update, sets: crossplane.io/external-create-succeeded"
	failed    = "op: kube.update, sets: crossplane.io/external-create-failed"
	pause     = "kind: rewrite, object: main, annotation: crossplane.io/paused, value: 'true'"
	rejected  = "{kind: error, op: cloud.create, nth: 1, definite: true}"
)

// scripts returns one case for each way to strike each call of an object's life, and for the other faults.
func scripts() []string {
	var all []string
	for _, kind := range []string{"crash, when: before", "crash, when: after", "error", "lose-reply", "delay, for: 90s", "delete", "edit"} {
		for _, call := range []string{
			"op: kube.watch", "op: kube.update", pending, "op: cloud.create", succeeded, "op: kube.status", "op: cloud.get", "op: cloud.delete",
		} {
			if (kind == "delete" || kind == "edit") && (call == "op: kube.watch" || call == "op: cloud.delete") {
				continue // There is no live object to strike.
			}
			// A second object keeps a run decided when the first halts or goes before its create.
			filter := ", object: main"
			if call == "op: kube.watch" {
				filter = ""
			}
			all = append(all, fmt.Sprintf("faults: [{kind: %s, %s, nth: 1%s}]", kind, call, filter))
		}
	}
	return append(all,
		"faults: [{kind: conflict, "+pending+", nth: 1}]",
		"faults: [{kind: conflict, "+succeeded+", nth: 1}]",
		"faults: ["+rejected+", {kind: crash, "+failed+", when: before, nth: 1}], workload: {createAt: 0s..30s}",
		"faults: [{kind: drift, at: 45s}]",
		"faults: [{kind: vanish, at: 45s}]",
		"faults: [{kind: outage, at: 30s, for: 7m}]",
		"faults: [{kind: rewrite, at: 45s}]",
		"faults: [{kind: restore, at: 45s}]",
		"faults: [{"+pause+", at: 45s, for: 2m}, {kind: rewrite, object: main, at: 1m, for: 30s}]",
		"faults: [{"+pause+", at: 45s}]",
		"faults: [{kind: hold, at: 45s, for: 2m}]",
		"faults: [{kind: replace, at: 45s}]",
		"faults: [{kind: crash, op: cloud.create, nth: 1}], cloud: {ids: named}",
		"faults: [{kind: crash, op: cloud.create, nth: 1}], cloud: {ids: named}, controller: {deterministicName: true}",
		"faults: [{kind: vanish, at: 45s}], controller: {pollInterval: 0s}, workload: {deleteAfter: never}",
		"cloud: {readDelay: 25s}",
		"cloud: {readDelay: 25s}, workload: {deleteAfter: 5s}",
		"cloud: {readDelay: 5m}",
		"cloud: {createTime: 20s, deleteTime: 20s}",
	)
}

// onBoth returns the findings of each script, on the runtime and on upstream.
func onBoth(scripts ...string) (ours, upstream map[string]map[result.Finding]int) {
	GinkgoHelper()
	body := "iterations: 3\nduration: 4m\nsettle: 10m\nworkload: {objects: 2, deleteAfter: 2m}\ncontroller: {workers: 2}\ncases:\n  - {" +
		strings.Join(scripts, "}\n  - {") + "}\n"
	on := func(target string) map[string]map[result.Finding]int {
		findings := map[string]map[result.Finding]int{}
		for i, run := range soaksim(body, "run", "--target", target) {
			findings[scripts[i]] = map[result.Finding]int{}
			for _, f := range shown(run) {
				findings[scripts[i]][f] = run.Findings[f]
			}
		}
		return findings
	}
	return on("runtime"), on("crossplane")
}

var _ = Describe("the runtime and upstream", func() {
	It("give the same findings under the same scripted faults", func() {
		ours, upstream := onBoth(scripts()...)
		var differences []string
		guilty := 0
		for script, findings := range upstream {
			if fmt.Sprint(ours[script]) != fmt.Sprint(findings) {
				differences = append(differences, fmt.Sprintf("%s: runtime %v, upstream %v", script, ours[script], findings))
			}
			guilty += min(1, len(findings))
		}
		Expect(differences).To(BeEmpty())
		Expect(guilty).To(BeNumerically(">=", 12), "scripts that show a finding")
	})

	// docs/runtime.md lists these.
	It("differ, as intended, in how hard they try to store an outcome", func() {
		ours, upstream := onBoth(
			"faults: [{kind: error, "+succeeded+", object: main, times: 6}]",
			"faults: [{kind: conflict, "+succeeded+", nth: 1}], kube: {watchDelay: 500ms}",
			"faults: [{kind: stop, "+succeeded+", when: before, nth: 1}, {kind: error, "+succeeded+", nth: 1}], workload: {objects: 1}",
		)
		for script := range upstream {
			Expect(ours[script]).To(BeEmpty(), script)
			Expect(upstream[script]).To(Equal(map[result.Finding]int{result.Halted: 3}), script)
		}
	})
})
