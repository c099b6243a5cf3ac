package soak_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/bundled"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/runtime"
	"github.com/soaksim/soaksim/soak"
)

// addressed is a target whose controller learns the cloud's address from its manifests. At each create it
// leaks a resource through that address, and another that has the address in a field.
var addressed = func() *soak.Target {
	encoded := base64.StdEncoding.EncodeToString([]byte("$(CLOUD_URL)/vpcs"))
	return &soak.Target{
		Name: "addressed", Scheme: bundled.Scheme(), API: oneRoute{},
		CRDs: []string{"crd.yaml"}, Fixtures: []string{"secret.yaml"}, Objects: []string{"network.yaml"},
		Files: fstest.MapFS{
			"crd.yaml": {Data: []byte(networkCRD)},
			"secret.yaml": {Data: []byte("apiVersion: v1\nkind: Secret\nmetadata: {name: endpoints}\n" +
				"stringData: {plain: $(CLOUD_URL)/vpcs}\ndata: {encoded: " + encoded + "}\n")},
			"network.yaml": {Data: []byte("apiVersion: soaksim.io/v1\nkind: Network\n" +
				"metadata: {name: main, annotations: {endpoint: $(CLOUD_URL)/vpcs}}\nspec: {size: 1}\n")},
		},
		Setup: func(mgr manager.Manager, env soak.Env) error {
			if err := corev1.AddToScheme(mgr.GetScheme()); err != nil {
				return err
			}
			return runtime.Setup(mgr, &bundled.Network{}, func(ctx context.Context, n *bundled.Network) (runtime.Client[*bundled.Network], error) {
				c, err := bundled.Connector(env.Cloud)(ctx, n)
				return misbehaving{c, func(ctx context.Context) error { return useEndpoint(ctx, mgr.GetAPIReader(), env, n) }}, err
			}, runtime.WithPendingAnnotation(false))
		},
	}
}()

func useEndpoint(ctx context.Context, kube client.Reader, env soak.Env, n *bundled.Network) error {
	var secret corev1.Secret
	if err := kube.Get(ctx, client.ObjectKey{Namespace: "default", Name: "endpoints"}, &secret); err != nil {
		return err
	}
	endpoint := n.Annotations["endpoint"]
	for _, found := range []string{endpoint, string(secret.Data["plain"]), string(secret.Data["encoded"])} {
		if found != env.URL+"/vpcs" {
			return fmt.Errorf("a manifest has %q for the address %q", found, env.URL)
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: &http.Transport{}}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = env.Cloud.Create(ctx, fakecloud.CreateRequest{Kind: "vpc", Fields: map[string]string{"callback": endpoint}})
	return err
}

var _ = Describe("$(CLOUD_URL) in manifests", func() {
	It("is Env.URL, in an object and in a Secret's text and base64", func() {
		r := run(addressed, "iterations: 2")
		Expect(r.Problems).To(BeEmpty())
		Expect(r.Creates).To(Equal(3 * r.Iterations))
	})

	It("leaves digests and stories the same on every worker", func() {
		const body = "iterations: 4\nfaults: [{kind: error, op: cloud.create, nth: 1, as: reset}]"
		one, other := runWith(addressed, body, soak.Options{Jobs: 1}), runWith(addressed, body, soak.Options{Jobs: 2})
		Expect(one.Problems).To(BeEmpty())
		Expect(one.Digest).To(Equal(other.Digest))
		Expect(failureOf(one, result.Leak)).To(Equal(failureOf(other, result.Leak)))
		Expect(failureOf(one, result.Leak).History.Events).To(ContainElement(
			HaveField("Resource", HaveValue(HaveField("Fields", HaveKeyWithValue("callback", "http://127.0.0.1:PORT/vpcs"))))))
	})

	It("leaves the controller's errors the same on every worker", func() {
		r := run(addressed, "iterations: 1\nduration: 10s\nsettle: 1ms\nfaults: [{kind: error, op: cloud.create, probability: 100%, as: reset}]")
		Expect(json.Marshal(failureOf(r, result.Stuck))).To(And(ContainSubstring("127.0.0.1:PORT"), Not(MatchRegexp(`127\.0\.0\.1:\d`))))
	})

	It("is refused in a target that has no API", func() {
		t := *addressed
		t.API, t.Resources = nil, managed.Resources
		Expect(t.Validate(nil)).To(MatchError(ContainSubstring("secret.yaml:1: $(CLOUD_URL) stands for the address of the target's API, and it has none")))
	})
})
