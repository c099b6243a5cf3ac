// Command upjet is soaksim with a small provider on upjet as its target.
package main

import (
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/examples/upjet/provider"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

var target = &soak.Target{
	Name: "upjet", Scheme: provider.Scheme(),
	Setup:   func(mgr manager.Manager, _ soak.Env) error { return provider.Setup(mgr) },
	CRDs:    []string{"crd.yaml"},
	Objects: []string{"cluster.yaml"},
	API: rest.API{
		Hosts: []string{"api.cumulus.test"},
		Collections: []rest.Collection{{
			Kind: "cluster", StateField: "state",
			Create: "POST /v1/clusters", Get: "GET /v1/clusters/{id}", Update: "PATCH /v1/clusters/{id}", Delete: "DELETE /v1/clusters/{id}",
		}},
	},
	Settings:      scenarios.Controller{GracePeriod: new(30 * time.Second), PendingAnnotation: new(true)},
	TieGoroutines: true,
}

func main() { cli.Main(target) }
