package ack

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Module and Version name the EC2 controller, as go.mod does.
const (
	Module  = "github.com/aws-controllers-k8s/ec2-controller"
	Version = "v1.25.1"
)

// KMSModule and KMSVersion do the same for the KMS controller.
const (
	KMSModule  = "github.com/aws-controllers-k8s/kms-controller"
	KMSVersion = "v1.8.0"
)

// A controller is one of ACK's.
type controller struct {
	service, module, version string
	// dirVariable names a copy of the module, from which the CRDs are read.
	dirVariable string
}

var (
	ec2Controller = controller{service: "ec2", module: Module, version: Version, dirVariable: "SOAKSIM_ACK_DIR"}
	kmsController = controller{service: "kms", module: KMSModule, version: KMSVersion, dirVariable: "SOAKSIM_ACK_KMS_DIR"}
)

// workloadFiles holds the workloads, which are the only manifests that do not come from ACK.
//
//go:embed network.yaml key.yaml
var workloadFiles embed.FS

func (c controller) group() string { return c.service + ".services.k8s.aws" }

// crds returns the paths, within the controller's module, of the CRDs with these plural names.
func (c controller) crds(plurals ...string) []string {
	var paths []string
	for _, plural := range plurals {
		paths = append(paths, "config/crd/bases/"+c.group()+"_"+plural+".yaml")
	}
	return paths
}

// A withWorkloads is a file system that has a controller's files and the workloads.
type withWorkloads struct{ ack fs.FS }

func (w withWorkloads) Open(name string) (fs.File, error) {
	if f, err := workloadFiles.Open(name); err == nil {
		return f, nil
	}
	return w.ack.Open(name)
}

// files returns the controller's files, which must have the CRD of this plural name, and the workloads. By default it
// finds the controller in the module cache. The child processes in which soaksim plays iterations have no home
// directory by which to find that, so the folder is put in the environment for them to inherit.
func (c controller) files(plural string) (fs.FS, error) {
	dir, advice := os.Getenv(c.dirVariable), fmt.Sprintf("set %s to a copy of %s@%s", c.dirVariable, c.module, c.version)
	if dir == "" {
		cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
		if err != nil {
			return nil, fmt.Errorf("looking for ACK's CRDs with go env: %w; %s", err, advice)
		}
		dir = filepath.Join(strings.TrimSpace(string(cache)), c.module+"@"+c.version)
	}
	if _, err := os.Stat(filepath.Join(dir, c.crds(plural)[0])); err != nil {
		return nil, fmt.Errorf("ACK's CRDs are missing: %w; run go mod download in examples/ack, or %s", err, advice)
	}
	if err := os.Setenv(c.dirVariable, dir); err != nil {
		return nil, err
	}
	return withWorkloads{os.DirFS(dir)}, nil
}
