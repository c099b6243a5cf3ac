package instrument

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A toolchain holds what `go env` says of the Go that a folder is built with.
type toolchain struct {
	GOROOT, GOVERSION, GOMODCACHE, GOFLAGS string
}

// Command returns the command `go VERB ARGS...` with the instrumented build. It keeps the overlay in dir,
// which must last until the command ends. Go caches by content, so a later command may use another folder.
func Command(ctx context.Context, dir, verb string, args []string) (*exec.Cmd, error) {
	changeDir, args := cutChangeDir(args)
	t, err := findToolchain(ctx, changeDir)
	if err != nil {
		return nil, err
	}
	if err := checkFlags(ctx, changeDir, append(strings.Fields(t.GOFLAGS), args...)); err != nil {
		return nil, err
	}
	goroot, err := t.editableRoot()
	if err != nil {
		return nil, fmt.Errorf("linking to the downloaded toolchain %s: %w", t.GOVERSION, err)
	}
	overlay, err := writeOverlay(goroot, dir)
	if err != nil {
		return nil, fmt.Errorf("soaksim cannot instrument %s at %s, and has built nothing: %w.\n"+
			"Use Go 1.26 or 1.27, a newer soaksim, or a plain `go %s`", t.GOVERSION, t.GOROOT, err, verb)
	}
	cmd := exec.CommandContext(ctx, filepath.Join(goroot, "bin", "go"), slices.Concat([]string{verb}, changeDir, []string{"-overlay", overlay}, args)...)
	// Go must not switch to another toolchain, to which the overlay would not apply.
	cmd.Env = append(os.Environ(), "GOROOT="+goroot, "GOTOOLCHAIN=local")
	return cmd, nil
}

// findToolchain asks the go on the PATH which toolchain it would use. That may make it download one.
func findToolchain(ctx context.Context, changeDir []string) (toolchain, error) {
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{"env"}, changeDir, []string{"-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOFLAGS"})...)
	cmd.Stderr = os.Stderr
	var t toolchain
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &t)
	}
	if err != nil {
		return t, fmt.Errorf("the instrumented build needs Go, and `go env` failed: %w", err)
	}
	return t, nil
}

// editableRoot returns a GOROOT for which Go accepts an overlay. It accepts none for the module cache, where it
// keeps the toolchains that it has downloaded, so those are reached through a symbolic link. The link stays in
// the user's cache folder, because Go would not reuse what it had built under another GOROOT.
func (t toolchain) editableRoot() (string, error) {
	if !strings.HasPrefix(t.GOROOT, filepath.Clean(t.GOMODCACHE)+string(filepath.Separator)) {
		return t.GOROOT, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	target := sha256.Sum256([]byte(t.GOROOT))
	link := filepath.Join(cache, "soaksim", fmt.Sprintf("goroot-%x", target[:8]))
	if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
		return "", err
	}
	if err := os.Symlink(t.GOROOT, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return link, nil
}
