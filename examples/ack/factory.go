package ack

import (
	"fmt"

	ackapi "github.com/aws-controllers-k8s/runtime/apis/core/v1alpha1"
	"github.com/aws-controllers-k8s/runtime/pkg/config"
	"github.com/aws-controllers-k8s/runtime/pkg/metrics"
	"github.com/aws-controllers-k8s/runtime/pkg/types"
	"github.com/aws/aws-sdk-go-v2/aws"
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
// its cache. It does not pass on the logger and the reconciler: the kinds of these targets
// never use them, and through them the cache would keep every iteration in memory.
func (p perProcess) ManagerFor(
	cfg config.Config, sdk aws.Config, _ logr.Logger, m *metrics.Metrics, _ types.Reconciler,
	account ackapi.AWSAccountID, region ackapi.AWSRegion, role ackapi.AWSResourceName,
) (types.AWSResourceManager, error) {
	role = ackapi.AWSResourceName(fmt.Sprintf("%s#%d", role, p.start))
	return p.AWSResourceManagerFactory.ManagerFor(cfg, sdk, logr.Discard(), m, nil, account, region, role)
}
