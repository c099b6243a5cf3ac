package ack

import (
	"errors"
	"sync/atomic"
	"time"

	ackapi "github.com/aws-controllers-k8s/runtime/apis/core/v1alpha1"
	"github.com/aws-controllers-k8s/runtime/pkg/config"
	"github.com/aws-controllers-k8s/runtime/pkg/featuregate"
	ackruntime "github.com/aws-controllers-k8s/runtime/pkg/runtime"
	"github.com/aws-controllers-k8s/runtime/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/soak"
)

// starts counts how often the controller has been started within this OS process.
var starts atomic.Int64

// setup returns a function that does the part of the controller's main that comes after the flags.
func (c controller) setup(registered func() []types.AWSResourceManagerFactory) func(manager.Manager, soak.Env) error {
	return func(mgr manager.Manager, env soak.Env) error {
		if *env.Settings.PollInterval < time.Second {
			return errors.New("ACK cannot stop polling: give controller.pollInterval as 1s or more")
		}
		start := starts.Add(1)
		factories := registered()
		for i, f := range factories {
			factories[i] = perProcess{f, start}
		}
		return ackruntime.NewServiceController(c.service, c.group(), types.VersionInfo{GitVersion: c.version}).
			WithLogger(mgr.GetLogger()).
			WithResourceManagerFactories(factories).
			BindControllerManager(mgr, configFor(env))
	}
}

// configFor gives ACK's defaults, with two features off: cross-account roles,
// whose informers cannot be stopped, and field exports. The account is filled in
// here, so ACK never asks STS for it.
func configFor(env soak.Env) config.Config {
	return config.Config{
		AccountID: ec2.Account, Partition: "aws", Region: "us-east-1",
		// ACK builds its own HTTP client. With the fake's address, that is safe to run in a plain build too.
		EndpointURL: env.URL, IdentityEndpointURL: env.URL, AllowUnsafeEndpointURL: true,
		HTTPClientTimeout: time.Minute,
		DeletionPolicy:    ackapi.DeletionPolicyDelete,
		FeatureGates:      featuregate.GetDefaultFeatureGates(),
		ResourceTags: []string{
			"services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%",
			"services.k8s.aws/namespace=%K8S_NAMESPACE%",
		},
		ResourceTagKeys:                []string{"services.k8s.aws/controller-version", "services.k8s.aws/namespace"},
		ReconcileDefaultResyncSeconds:  int(env.Settings.PollInterval.Seconds()),
		ReconcileDefaultMaxConcurrency: *env.Settings.Workers,
	}
}
