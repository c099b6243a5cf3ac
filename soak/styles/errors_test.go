package styles_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/soak"
)

var volumes = rest.API{Hosts: []string{"api.cloud.test"}, Collections: []rest.Collection{{
	Kind: "volume", Create: "POST /volumes", List: "GET /volumes", Get: "GET /volumes/{id}", Delete: "DELETE /volumes/{id}",
}}}

// describeFailure says in a word or two what a caller can tell from an error.
func describeFailure(err error) string {
	netErr, fromNetwork := errors.AsType[net.Error](err)
	cloudErr, fromCloud := errors.AsType[*fakecloud.Error](err)
	switch {
	case errors.Is(err, syscall.ECONNRESET):
		return "reset"
	case fromNetwork && netErr.Timeout():
		return "timeout"
	case fromCloud:
		return fmt.Sprint(cloudErr.Code, " ", cloudErr.RetryAfter)
	}
	return err.Error()
}

// reportsFirstCall makes one call before anything else, and stops with an error that says how it went.
func reportsFirstCall(call func(context.Context, *operator) string) *soak.Target {
	return newTarget(style{
		operator: func(op *operator) {
			op.release = doNothing
			op.converge = func(ctx context.Context, _ object) error {
				began := time.Now()
				outcome := call(ctx, op)
				return reconcile.TerminalError(fmt.Errorf("%s after %s", outcome, time.Since(began).Round(time.Second)))
			}
		},
		target: func(t *soak.Target) { t.API = volumes },
	})
}

func listOverHTTP(ctx context.Context, c *http.Client, base string) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, base+"/volumes", nil)
	response, err := c.Do(request)
	if err != nil {
		return describeFailure(err)
	}
	defer response.Body.Close()
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", response.Header.Get("Retry-After")))
}

var (
	overHTTP = reportsFirstCall(func(ctx context.Context, op *operator) string {
		return listOverHTTP(ctx, &http.Client{Transport: op.Transport, Timeout: time.Minute}, "https://api.cloud.test")
	})
	overLoopback = reportsFirstCall(func(ctx context.Context, op *operator) string {
		return listOverHTTP(ctx, &http.Client{Transport: &http.Transport{}}, op.URL)
	})
	throughInterface = reportsFirstCall(func(ctx context.Context, op *operator) string {
		_, err := op.Cloud.List(ctx, fakecloud.Query{Kind: "vm"})
		return describeFailure(err)
	})
	toAPIServer = reportsFirstCall(func(ctx context.Context, op *operator) string {
		err := op.kube.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "x"}})
		return cmp.Or(string(apierrors.ReasonForError(err)), describeFailure(err))
	})
)

var _ = DescribeTable("a caller meets a fault",
	func(t *soak.Target, fault, want string) {
		spec := specOf("duration: 5m\nsettle: 1s\nfaults: [{" + fault + "}]")
		spec.Iterations = 1
		Expect(runSpec(t, spec).Complaint).To(HaveSuffix(": " + want))
	},
	EntryDescription("%[2]s, as %[3]s"),
	Entry(nil, overHTTP, "kind: error, op: cloud.list", "503 after 0s"),
	Entry(nil, overHTTP, "kind: error, op: cloud.list, as: reset", "reset after 0s"),
	Entry(nil, overHTTP, "kind: lose-reply, op: cloud.list, as: reset", "reset after 0s"),
	Entry(nil, overHTTP, "kind: error, op: cloud.list, as: timeout", "timeout after 30s"),
	Entry(nil, overHTTP, "kind: lose-reply, op: cloud.list, as: timeout, for: 3m", "timeout after 1m0s"),
	Entry(nil, overHTTP, "kind: error, op: cloud.list, as: throttled, for: 6500ms", "429 7 after 0s"),
	Entry(nil, overHTTP, "kind: outage, at: 0s, for: 1m", "503 after 0s"),
	Entry(nil, overHTTP, "kind: outage, at: 0s, for: 1m, definite: true", "400 after 0s"),
	Entry(nil, overLoopback, "kind: error, op: cloud.list, as: reset", "reset after 0s"),
	Entry(nil, overLoopback, "kind: error, op: cloud.list, as: throttled", "429 1 after 0s"),
	Entry(nil, throughInterface, "kind: error, op: cloud.list, as: reset", "reset after 0s"),
	Entry(nil, throughInterface, "kind: error, op: cloud.list, as: timeout, for: 5s", "timeout after 5s"),
	Entry(nil, throughInterface, "kind: error, op: cloud.list, as: throttled, for: 5s", "Throttled 5s after 0s"),
	Entry(nil, throughInterface, "kind: outage, at: 0s, for: 1m, definite: true", "Rejected 0s after 0s"),
	Entry(nil, toAPIServer, "kind: error, op: kube.create, as: reset", "reset after 0s"),
	Entry(nil, toAPIServer, "kind: lose-reply, op: kube.create, as: timeout", "timeout after 30s"),
	// client-go heeds Retry-After ten times.
	Entry(nil, toAPIServer, "kind: error, op: kube.create, as: throttled, for: 2s", "TooManyRequests after 20s"),
)

const lateCreate = "duration: 2m\nfaults: [{kind: late-request, op: cloud.create, nth: 1, for: 1m}]"

var _ = DescribeTable("a create that lands after its process has died", shows,
	Entry("does no harm under a token", correct, lateCreate),
	Entry("is missed by a search that came before it", tagsOnly, lateCreate, "duplicate"),
	Entry("is waited for, although all else has settled", newTarget(withoutTokens), "duration: 10s\nfaults: [{kind: late-request, op: cloud.create, nth: 1, for: 5m}]", "leak", "duplicate"),
)
