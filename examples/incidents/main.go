// Command soaksim-incidents has the target "incidents": a hand-written
// controller that can be given the bug of a public incident, or its remedy. These
// are the bugs that no switch of package runtime can express. Each models the
// incident's mechanism, and is not the code in which it happened.
package main

import (
	"embed"
	"fmt"
	"strconv"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/soaksim/soaksim/cli"
	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

//go:embed *.yaml
var files embed.FS

//go:embed cloud.yaml
var description []byte

// incidents holds, by name, the functions that change a controller so that it has the bug of
// an incident or, if fixed is set, its remedy.
var incidents = map[string]func(c *controller, fixed bool){
	"none":                  func(*controller, bool) {},
	"async-create":          asyncCreate,
	"delete-believed-early": deleteBelievedEarly,
	"credentials-first":     credentialsFirst,
	"foreign-delete":        foreignDelete,
	"immutable-edit":        immutableEdit,
	"lost-secret":           lostSecret,
	"two-owners":            twoOwners,
	"update-loop":           updateLoop,
	"first-page":            firstPage,
	"failed-operation":      failedOperation,
	"soft-delete":           softDelete,
	"half-create":           halfCreate,
	"sdk-retry":             sdkRetry,
	"status-erases-id":      statusErasesID,
}

func main() {
	cli.Main(&soak.Target{
		Name: "incidents", Scheme: scheme.Scheme, Setup: setup,
		Files: files, CRDs: []string{"crd.yaml"}, Objects: []string{"server.yaml"},
		API:       rest.Must(rest.Parse("cloud.yaml", description)),
		Resources: []fakecloud.Kind{instances}, Existing: []fakecloud.CreateRequest{othersInstance},
		Kinds:    []soak.Kind{servers},
		Settings: scenarios.Controller{Options: map[string]string{"incident": "none", "fixed": "false"}},
		Honours:  []string{"options"},
	})
}

// setup adds the controller to a manager, with the incident that the scenario's options name.
func setup(mgr manager.Manager, env soak.Env) error {
	options := env.Settings.Options
	applyIncident, known := incidents[options["incident"]]
	fixed, err := strconv.ParseBool(options["fixed"])
	if !known || err != nil {
		return fmt.Errorf("no incident %q with fixed: %q", options["incident"], options["fixed"])
	}
	c := newController(mgr, env.Cloud)
	applyIncident(c, fixed)
	return builder.ControllerManagedBy(mgr).
		For(newServer().Unstructured).
		WithEventFilter(predicate.GenerationChangedPredicate{}).
		Complete(c)
}
