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
	// condaRelease is the Kubernetes release to install from conda-forge.
	condaRelease = "1.34.3"
	// setupRelease is the release to ask setup-envtest for, which does not publish every patch
	// release.
	setupRelease = "1.34.x"
	setupEnvtest = "sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3"

	installTimeout = 5 * time.Minute
)

// Find returns a directory that holds kube-apiserver and etcd. It uses
// KUBEBUILDER_ASSETS if that is set, else conda-forge if micromamba is on PATH,
// else setup-envtest. Several processes may call it at once.
func Find() (dir string, err error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if err := checkBinaries(dir); err != nil {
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

// install creates the cache directory, and has source put the binaries there. It returns the
// directory that holds them.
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
	return installOnce(filepath.Join(cache, "conda-"+condaRelease), func(prefix string) (string, error) {
		_, err := runCommand("micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
			"-c", "conda-forge", "--override-channels", "kubernetes-server="+condaRelease, "etcd")
		return filepath.Join(prefix, "bin"), err
	})
}

func fromSetupEnvtest(cache string) (string, error) {
	return installOnce(filepath.Join(cache, "setup-"+setupRelease), func(prefix string) (string, error) {
		return runCommand("go", "run", setupEnvtest, "use", setupRelease, "--bin-dir", prefix, "--print", "path")
	})
}

// installOnce returns link, a symbolic link to the directory of the binaries. If the link is
// missing it calls fetch, which installs them under prefix and returns their directory. Each
// caller fetches into a directory of its own, and the first to make the link wins. So nobody
// sees half an install, and an interrupted one leaves no lock behind.
func installOnce(link string, fetch func(prefix string) (string, error)) (string, error) {
	if checkBinaries(link) == nil {
		return link, nil
	}
	// The check is repeated because another process may have made the link in the meantime.
	if _, err := os.Lstat(link); err == nil && checkBinaries(link) != nil {
		return "", fmt.Errorf("the install at %s is damaged: remove it", link)
	}
	private, err := os.MkdirTemp(filepath.Dir(link), "install-")
	if err != nil {
		return "", err
	}
	dir, err := fetch(filepath.Join(private, "files"))
	if err == nil {
		err = checkBinaries(dir)
	}
	if err == nil {
		err = os.Symlink(dir, link)
	}
	if err == nil {
		return link, nil
	}
	// Leftovers only waste space, so a failure to remove them is not worth failing for.
	_ = os.RemoveAll(private)
	// This install has failed, but another process's may have succeeded.
	if checkBinaries(link) == nil {
		return link, nil
	}
	return "", err
}

// checkBinaries returns an error unless dir holds kube-apiserver and etcd as executables.
func checkBinaries(dir string) error {
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := exec.LookPath(dir + string(filepath.Separator) + program); err != nil {
			return fmt.Errorf("%s has no executable %s", dir, program)
		}
	}
	return nil
}

// runCommand runs a program for at most installTimeout, and returns its trimmed output. An
// error includes what the program wrote to standard error.
func runCommand(program string, args ...string) (string, error) {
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
