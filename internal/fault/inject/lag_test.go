package inject_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

var _ = Describe("a lag", func() {
	var spec scenarios.Spec
	BeforeEach(func() {
		loaded, err := scenarios.Parse("lags.yaml", []byte(`
apiVersion: soaksim/v1
name: lags
cloud: {readDelay: 1s, listDelay: 2s, writeDelay: 3s, createTime: 4s, deleteTime: 5s, updateTime: 6s, operationDelay: 7s}
kube: {watchDelay: 8s}
`))
		Expect(err).NotTo(HaveOccurred())
		specs, err := loaded[0].Specs(nil)
		Expect(err).NotTo(HaveOccurred())
		spec = specs[0]
	})

	It("is found in the field that its setting names", func() {
		var found []time.Duration
		for _, lag := range fault.Lags() {
			found = append(found, inject.RangeOf(&spec, lag).Max/time.Second)
		}
		Expect(found).To(Equal([]time.Duration{1, 2, 3, 4, 5, 6, 7, 8}))
	})

	It("is switched off in one spec, and not in its copies", func() {
		changed := spec
		inject.SwitchOff(&changed, fault.ListDelay)
		Expect(changed.Cloud.ListDelay).To(HaveValue(BeZero()))
		Expect(changed.Cloud.ReadDelay).To(Equal(scenarios.Fixed(time.Second)))
		Expect(spec.Cloud.ListDelay).To(HaveValue(Equal(scenarios.Fixed(2 * time.Second))))
	})

	It("stays left out, since lists then follow gets", func() {
		spec.Cloud.ListDelay = nil
		inject.SwitchOff(&spec, fault.ListDelay)
		Expect(spec.Cloud.ListDelay).To(BeNil())
	})
})
