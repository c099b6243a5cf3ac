// Package envtestbin finds, and if need be installs, the kube-apiserver and
// etcd binaries that envtest runs. Only tests use it.
package envtestbin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	condaRelease = "1.34.3"
	// setup-envtest does not publish every patch release.
	setupRelease = "1.34.x"
	setupEnvtest = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"

	installTimeout = 5 * time.Minute
)

// Find returns a directory that holds kube-apiserver and etcd. It uses
// KUBEBUILDER_ASSETS if that is set, else conda-forge if micromamba is on PATH,
// else setup-envtest. Several processes may call it at once.
func Find() (dir string, err error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if err := check(dir); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w: correct it, or unset it to have the binaries installed", err)
		}
		return dir, nil
	}
	var failures []error
	for _, source := range []func(cache string) (string, error){fromConda, fromSetupEnvtest} {
		dir, err := install(source)
		if err == nil {
			return dir, nil
		}
		failures = append(failures, err)
	}
	return "", fmt.Errorf("cannot get the envtest binaries: set KUBEBUILDER_ASSETS to a directory that holds kube-apiserver %s and etcd, "+
		"or put micromamba on PATH\n%w", setupRelease, errors.Join(failures...))
}

func install(source func(cache string) (string, error)) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "soaksim", "envtest")
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	return source(cache)
}

func fromConda(cache string) (string, error) {
	return once(filepath.Join(cache, "conda-"+condaRelease), func(prefix string) (string, error) {
		_, err := run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
			"-c", "conda-forge", "--override-channels", "kubernetes-server="+condaRelease, "etcd")
		return filepath.Join(prefix, "bin"), err
	})
}

func fromSetupEnvtest(cache string) (string, error) {
	return once(filepath.Join(cache, "setup-"+setupRelease), func(prefix string) (string, error) {
		return run("go", "run", setupEnvtest, "use", setupRelease, "--bin-dir", prefix, "--print", "path")
	})
}

// once returns link, a symbolic link to the binaries, calling fetch if it is
// missing. Each caller fetches into a directory of its own and the first to
// make the link wins. So nobody sees half an install, and an interrupted one
// leaves no lock behind.
func once(link string, fetch func(prefix string) (string, error)) (string, error) {
	if check(link) == nil {
		return link, nil
	}
	if _, err := os.Lstat(link); err == nil && check(link) != nil {
		return "", fmt.Errorf("the install at %s is damaged: remove it", link)
	}
	private, err := os.MkdirTemp(filepath.Dir(link), "install-")
	if err != nil {
		return "", err
	}
	dir, err := fetch(filepath.Join(private, "files"))
	if err == nil {
		err = check(dir)
	}
	if err == nil {
		if err = os.Symlink(dir, link); err == nil {
			return link, nil
		}
	}
	// Leftovers only waste space, so a failure to remove them is not worth failing for.
	_ = os.RemoveAll(private)
	if check(link) == nil {
		return link, nil
	}
	return "", err
}

func check(dir string) error {
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := exec.LookPath(dir + string(filepath.Separator) + program); err != nil {
			return fmt.Errorf("%s has no executable %s", dir, program)
		}
	}
	return nil
}

func run(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), installTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
