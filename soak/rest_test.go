package soak_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/runtime"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// A vpcClient manages VPCs over REST, and expects their IDs to be strings. It sends the header that the option of
// that name gives.
type vpcClient struct {
	runtime.Client[*bundled.Network]
	env soak.Env
}

func (c vpcClient) send(ctx context.Context, method, path string) (id string, err error) {
	request, err := http.NewRequestWithContext(ctx, method, "https://cloud.test"+path, nil)
	if err != nil {
		return "", err
	}
	if name := c.env.Settings.Options["header"]; name != "" {
		request.Header.Set(name, "1")
	}
	response, err := c.env.Transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var vpc struct{ ID string }
	switch {
	case response.StatusCode == http.StatusNotFound:
		return "", runtime.ErrNotFound
	case response.StatusCode >= http.StatusBadRequest:
		return "", fmt.Errorf("status %d", response.StatusCode)
	}
	err = json.NewDecoder(response.Body).Decode(&vpc)
	return vpc.ID, err
}

func (c vpcClient) Observe(ctx context.Context, n *bundled.Network) (runtime.Observation, error) {
	if runtime.ExternalName(n) == "" {
		return runtime.Observation{}, nil
	}
	_, err := c.send(ctx, http.MethodGet, "/vpcs/"+runtime.ExternalName(n))
	if errors.Is(err, runtime.ErrNotFound) {
		return runtime.Observation{}, nil
	}
	return runtime.Observation{Exists: true, UpToDate: true}, err
}

func (c vpcClient) Create(ctx context.Context, _ *bundled.Network) (string, error) {
	return c.send(ctx, http.MethodPost, "/vpcs")
}

func (c vpcClient) Delete(ctx context.Context, n *bundled.Network) error {
	_, err := c.send(ctx, http.MethodDelete, "/vpcs/"+runtime.ExternalName(n))
	return err
}

func (vpcClient) Disconnect(context.Context) error { return nil }

func restTarget(name string, change func(*rest.API)) *soak.Target {
	api := rest.API{
		Hosts:       []string{"cloud.test"},
		Collections: []rest.Collection{{Kind: "vpc", Create: "POST /vpcs", Get: "GET /vpcs/{id}", Delete: "DELETE /vpcs/{id} 200"}},
	}
	change(&api)
	return &soak.Target{
		Name: name, Scheme: bundled.Scheme(), API: api,
		CRDs: []string{"../internal/bundled/crd.yaml"}, Objects: []string{"../internal/bundled/network.yaml"},
		Settings: scenarios.Controller{Options: map[string]string{"header": ""}}, Honours: []string{"options"},
		Setup: func(mgr manager.Manager, env soak.Env) error {
			return runtime.Setup(mgr, &bundled.Network{}, func(context.Context, *bundled.Network) (runtime.Client[*bundled.Network], error) {
				return vpcClient{env: env}, nil
			}, runtime.WithPendingAnnotation(false))
		},
	}
}

// A fallbackClient tries to restore a VPC, and after any error creates one.
type fallbackClient struct{ vpcClient }

func (c fallbackClient) Create(ctx context.Context, n *bundled.Network) (string, error) {
	if id, err := c.send(ctx, http.MethodPost, "/restores"); err == nil {
		return id, nil
	}
	return c.vpcClient.Create(ctx, n)
}

var fallsBack = func() *soak.Target {
	t := restTarget("falls-back", func(api *rest.API) {
		api.Collections[0].Actions = []rest.Action{{Route: "POST /restores", Does: "create"}}
	})
	t.Settings.PendingAnnotation = new(true)
	t.Setup = func(mgr manager.Manager, env soak.Env) error {
		return runtime.Setup(mgr, &bundled.Network{}, func(context.Context, *bundled.Network) (runtime.Client[*bundled.Network], error) {
			return fallbackClient{vpcClient{env: env}}, nil
		})
	}
	return t
}()

var (
	lenient  = restTarget("lenient", func(*rest.API) {})
	strict   = restTarget("strict", func(api *rest.API) { api.Strict = true })
	numbered = restTarget("numbered", func(api *rest.API) { api.Collections[0].IDs = "integer" })
)

func storyOf(f result.Failure) string { return explain.Story(f, false) }

var _ = Describe("A described cloud", func() {
	DescribeTable("names its calls, and lets a fault aim at one", func(t *soak.Target) {
		r := run(t, "iterations: 2\nfaults: [{kind: lose-reply, action: post /vpcs, times: 1}]")
		Expect(storyOf(failureOf(r, result.Leak))).To(And(ContainSubstring("POST /vpcs -> vpc-"), Not(ContainSubstring("cloud.create")), Not(ContainSubstring("decode"))))
		r = run(t, "iterations: 2\nfaults: [{kind: lose-reply, action: 'DELETE /vpcs/{vpc}', times: 1}]")
		Expect(r.Problems).To(BeEmpty())
		Expect(shown(r)).To(BeEmpty())
	}, Entry("that is strict", strict), Entry("that is not", lenient))

	DescribeTable("lets a create fall back to another action only after a clear refusal", func(fault string, want ...result.Finding) {
		r := run(fallsBack, "iterations: 2\nfaults: [{action: POST /restores, times: 1, "+fault+"}]")
		Expect(r.Problems).To(BeEmpty())
		Expect(shown(r)).To(ConsistOf(want))
	},
		Entry(nil, "kind: error, definite: true"),
		Entry(nil, "kind: error, as: throttled"),
		Entry(nil, "kind: error", result.PendingViolation),
	)

	DescribeTable("refuses a scenario that asks for what it lacks", func(body, message string) {
		Expect(soak.Run(context.Background(), strict, parse(body), soak.Options{})).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "faults: [{kind: error, action: POST /vpc}]", `test.yaml:3: the cloud's API has no action "POST /vpc"; did you mean "POST /vpcs"?`),
		Entry(nil, "cloud: {pageSize: 2}", "no list that comes in pages"),
		Entry(nil, "cloud: {operationDelay: 1s}", "no operations to poll"),
	)

	Context("with a header that it does not cover", func() {
		const body = "iterations: 2\ncontroller: {options: {header: X-Filter}}"

		It("leaves the run undecided if it is strict", func() {
			Expect(run(strict, body)).To(And(HaveField("Verdict", result.Undecided), HaveField("Problems", ContainElement(HaveField("Message", ContainSubstring("X-Filter"))))))
		})

		It("warns if it is not", func() {
			Expect(run(lenient, body)).To(And(HaveField("Verdict", result.Passed), HaveField("Warnings", ConsistOf(ContainSubstring("X-Filter")))))
			Expect(run(lenient, "iterations: 2").Warnings).To(BeEmpty())
		})
	})

	It("shows in the story a reply that the controller could not decode", func() {
		Expect(storyOf(failureOf(run(numbered, "iterations: 1\nduration: 10s"), result.Leak))).To(
			MatchRegexp("could not decode the reply to POST /vpcs, .*cannot unmarshal number"))
	})
})
