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

// Module and Version name the controller, as go.mod does.
const (
	Module  = "github.com/aws-controllers-k8s/ec2-controller"
	Version = "v1.25.1"
)

const (
	// dirVariable names a copy of Module, from which the CRDs are read.
	dirVariable = "SOAKSIM_ACK_DIR"
	networkFile = "network.yaml"
)

// workloadFiles holds the workload, which is the only manifest that does not come from ACK.
//
//go:embed network.yaml
var workloadFiles embed.FS

// crd returns the path, within ACK's module, of the CRD with this plural name.
func crd(plural string) string { return "config/crd/bases/ec2.services.k8s.aws_" + plural + ".yaml" }

// A withWorkload is a file system that has ACK's files and the workload, network.yaml.
type withWorkload struct{ ack fs.FS }

func (w withWorkload) Open(name string) (fs.File, error) {
	if name == networkFile {
		return workloadFiles.Open(name)
	}
	return w.ack.Open(name)
}

// manifests returns ACK's files and the workload. By default it finds ACK in the module cache.
// The child processes in which soaksim plays iterations have no home directory by which to
// find that, so the folder is put in the environment for them to inherit.
func manifests() (fs.FS, error) {
	dir := os.Getenv(dirVariable)
	if dir == "" {
		cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
		if err != nil {
			return nil, fmt.Errorf("looking for ACK's CRDs with go env: %w; set %s to a copy of %s@%s", err, dirVariable, Module, Version)
		}
		dir = filepath.Join(strings.TrimSpace(string(cache)), Module+"@"+Version)
	}
	if _, err := os.Stat(filepath.Join(dir, crd("vpcs"))); err != nil {
		return nil, fmt.Errorf("ACK's CRDs are missing: %w; run go mod download in examples/ack, or set %s to a copy of %s@%s", err, dirVariable, Module, Version)
	}
	if err := os.Setenv(dirVariable, dir); err != nil {
		return nil, err
	}
	return withWorkload{os.DirFS(dir)}, nil
}
