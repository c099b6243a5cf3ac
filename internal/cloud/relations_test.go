package cloud_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud"
	"github.com/soaksim/soaksim/scenarios"
)

func TestAResourceThatUsesAnother(t *testing.T) {
	gateway := fakecloud.CreateRequest{Kind: "gateway", Name: "first"}
	kinds := []fakecloud.Kind{{Name: "gateway", NamedIDs: true}, {Name: "route", Uses: func(r fakecloud.Resource) []fakecloud.Key {
		return []fakecloud.Key{{Kind: "gateway", ID: r.Fields["via"]}}
	}}}
	setField := func(u user, route fakecloud.Key, field string) {
		u.Expect(u.Update(ctx, route, func(r *fakecloud.Resource) error { r.Fields[field] = "second"; return nil })).Error().NotTo(HaveOccurred())
	}
	for name, c := range map[string]struct {
		vanishes bool
		then     func(u user, route fakecloud.Key)
		lost     string
	}{
		"has drifted once that vanishes":           {true, func(user, fakecloud.Key) {}, "first"},
		"stays so through another change":          {true, func(u user, route fakecloud.Key) { setField(u, route, "title") }, "first"},
		"is mended by naming a new one":            {true, func(u user, route fakecloud.Key) { setField(u, route, "via") }, ""},
		"is mended by the return of the same ID":   {true, func(u user, _ fakecloud.Key) { u.make(gateway) }, ""},
		"is left alone by the controller's delete": {false, func(u user, route fakecloud.Key) { setField(u, route, "title") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			useKinds(t, 1, kinds, func(*scenarios.Cloud) {}, func(u user) {
				used, route := u.make(gateway), u.make(fakecloud.CreateRequest{Kind: "route", Fields: map[string]string{"via": "first"}})
				if c.vanishes {
					u.behind(func() { u.ledger.Vanish(used) })
				} else {
					u.Expect(u.Delete(ctx, used)).To(Succeed())
				}
				c.then(u, route)
				lost, drifted := "", false
				u.behind(func() {
					for _, e := range u.sim.History().Events {
						if e.Resource != nil && e.Resource.ID == route.ID {
							lost, drifted = e.Resource.Lost, e.Resource.Drifted
						}
					}
				})
				u.Expect(lost).To(Equal(c.lost))
				u.Expect(drifted).To(Equal(c.lost != ""))
			})
		})
	}
}

func TestSlowWritesNeedAnAPIThatHasThem(t *testing.T) {
	g, spec := NewWithT(t), scenarios.New("slow")
	g.Expect(cloud.CheckCapabilities(spec, fakecloud.Capabilities{Immediate: true})).To(Succeed())
	spec.Cloud.CreateTime, spec.Cloud.DeleteFailure = scenarios.Fixed(time.Minute), 0.5
	g.Expect(cloud.CheckCapabilities(spec, fakecloud.Capabilities{})).To(Succeed())
	g.Expect(cloud.CheckCapabilities(spec, fakecloud.Capabilities{Immediate: true})).To(MatchError(MatchRegexp("(?s)createTime would change nothing.*deleteFailure")))
}
