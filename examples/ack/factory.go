package ack

import (
	"fmt"
	"math/rand"
	"time"

	ackapi "github.com/aws-controllers-k8s/runtime/apis/core/v1alpha1"
	"github.com/aws-controllers-k8s/runtime/pkg/config"
	"github.com/aws-controllers-k8s/runtime/pkg/metrics"
	"github.com/aws-controllers-k8s/runtime/pkg/types"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/go-logr/logr"
)

// A perProcess wraps one of ACK's factories, so that each start of the controller gets SDK
// clients of its own. ACK's factories are globals that cache a client for ever, and with it
// the SDK's retry budget, so that otherwise the retries of one iteration would be missing in
// the next.
type perProcess struct {
	types.AWSResourceManagerFactory
	// start numbers this start of the controller, from 1.
	start int64
}

// ManagerFor adds the number of the start to the role, which the factory uses only as a key to
// its cache. It does not pass on the logger and the reconciler: the three kinds of this target
// never use them, and through them the cache would keep every iteration in memory.
func (p perProcess) ManagerFor(
	cfg config.Config, sdk aws.Config, _ logr.Logger, m *metrics.Metrics, _ types.Reconciler,
	account ackapi.AWSAccountID, region ackapi.AWSRegion, role ackapi.AWSResourceName,
) (types.AWSResourceManager, error) {
	sdk.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.Backoff = retry.BackoffDelayerFunc(seededJitter) })
	}
	role = ackapi.AWSResourceName(fmt.Sprintf("%s#%d", role, p.start))
	return p.AWSResourceManagerFactory.ManagerFor(cfg, sdk, logr.Discard(), m, nil, account, region, role)
}

// seededJitter draws the SDK's usual delays from math/rand, which the simulator
// seeds. The SDK keeps a copy of crypto/rand.Reader from before the simulator
// replaces it, so with its own jitter no run that has a retry would repeat.
func seededJitter(attempt int, _ error) (time.Duration, error) {
	ceiling := time.Second << attempt
	if ceiling > retry.DefaultMaxBackoff {
		return retry.DefaultMaxBackoff, nil
	}
	return time.Duration(rand.Float64() * float64(ceiling)), nil
}
