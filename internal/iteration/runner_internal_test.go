package iteration

import (
	"errors"
	"net/http"
	"net/url"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/controller/network"
	"github.com/soaksim/soaksim/internal/iteration/recording"
)

// These requests are only handed to the router, and there is no transport that could send them.
var _ = DescribeTable("A request from no process",
	func(host, served string, isRefused bool) {
		r := &Runner{target: &Target{API: rest.API{Hosts: []string{served}}}}
		w := &world{Runner: r, sim: recording.NewRealTime(1)}
		w.deployment = &deployment{world: w}
		r.current.Store(w)

		_, err := r.routeRequest(&http.Request{URL: &url.URL{Host: host}})
		Expect(err).To(HaveOccurred())
		Expect(errors.Is(err, network.ErrNoMetadata)).To(Equal(!isRefused))
		Expect(w.problem.Load() != nil).To(Equal(isRefused))
	},
	Entry("fails quietly if it is for a metadata service", "Metadata.Google.Internal.:80", "api.test", false),
	Entry("is refused if the target's API plays that service", "metadata.google.internal", "metadata.google.internal", true),
	Entry("is refused if it is for any other host", "other.test", "api.test", true),
)
