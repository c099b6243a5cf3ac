// Command manager runs the database operator on a cluster.
package main

import (
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	dbv1 "github.com/soaksim/soaksim/examples/operator/api/v1"
	"github.com/soaksim/soaksim/examples/operator/internal/cloud"
	"github.com/soaksim/soaksim/examples/operator/internal/controller"
)

func main() {
	cloudURL := flag.String("cloud-url", "https://api.dbhost.test", "the address of the database host's API")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(*cloudURL); err != nil {
		log.Fatal(err)
	}
}

func run(cloudURL string) error {
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Scheme: dbv1.NewScheme()})
	if err != nil {
		return err
	}
	// RandomKey is the bug that docs/tutorial.md finds and fixes.
	r := &controller.DatabaseReconciler{Client: mgr.GetClient(), Cloud: cloud.New(cloudURL), Key: controller.RandomKey}
	if err := r.SetupWithManager(mgr); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
