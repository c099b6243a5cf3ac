package kube_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// The contract suite spells out every default. Controllers do not, and the model adds none.
var _ = Describe("a stored kind, without its defaults,", func() {
	var m *model
	BeforeEach(func() { m = newFrozenModel() })

	DescribeTable("is not changed by a repeated apply", func(in collection, spec string) {
		for _, want := range []int{201, 200} {
			resp := m.Do(request("PATCH", in.at("a?fieldManager=m"), asApply, in.document("metadata: {name: a}, spec: "+spec)))
			Expect(resp.Code).To(Equal(want), bodyOf(resp))
		}
		Expect(m.changes).To(HaveLen(1))
	},
		Entry("of a Service whose ports are keyed by a protocol that they lack", services, "{ports: [{port: 80}, {port: 443}]}"),
		Entry("of a Deployment", deployments, "{template: {spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}}}"),
	)

	DescribeTable("is selected as if it had them", func(in collection, selector string) {
		must(m.Create(parseObject(in.document("metadata: {name: a}"))))
		Expect(bodyOf(m.Do(request("GET", in.at("?fieldSelector="+selector), "", "")))).To(ContainSubstring(`"name":"a"`))
	},
		Entry(nil, services, "spec.type=ClusterIP"),
		Entry(nil, pods, "spec.restartPolicy=Always,spec.schedulerName=default-scheduler"),
	)
})
