package worker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/soaksim/soaksim/scenarios"
)

// protocolRevision counts the changes to Job and Outcome. Add one with each.
const protocolRevision = 2

// A Program is a binary that registers targets, and the folder in which it runs. The zero value is this
// binary, in the current folder.
type Program struct{ Path, Dir string }

// command returns the command that starts the program as a worker for the target of this name.
func (p Program) command(target string) (*exec.Cmd, error) {
	self, err := os.Executable()
	cmd := exec.Command(cmp.Or(p.Path, self))
	if p.Path != "" {
		// A test binary that registers nothing would otherwise run its tests.
		cmd.Args = append(cmd.Args, "-test.run=^$")
	}
	cmd.Dir = p.Dir
	cmd.Env = workerEnvironment(cmd.Environ(), target)
	return cmd, err
}

// A listing is the answer of a worker that was started for no target.
type listing struct {
	Protocol string          `json:"protocol"`
	Targets  json.RawMessage `json:"targets"`
}

// protocol is equal in two programs only if each understands all of the other's jobs and outcomes. A worker that
// passed over a setting which it did not know could pass a run that ought to fail.
func protocol() string {
	return fmt.Sprintf("%d-%x", protocolRevision, sha256.Sum256(scenarios.Schema()))
}

// ListTargets returns what the program passes to ServeListing.
func (p Program) ListTargets(ctx context.Context) ([]byte, error) {
	c, err := startChild(p, "")
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })()
	var answer listing
	err = c.decoder.Decode(&answer)
	c.close()
	switch {
	case err != nil:
		return nil, errors.New(strings.TrimSpace("it ended without registering a target. It must call soaktest.Main from TestMain, or cli.Main from main\n" +
			lastLines(string(c.output))))
	case answer.Protocol != protocol():
		return nil, errors.New("it uses another version of soaksim than this command. Install the command from the version that its module requires, or run `go tool soaksim` if the module has that tool")
	}
	return answer.Targets, nil
}

// ServeListing is the main function of a worker that was started for no target. It sends the parent the JSON
// that describes the targets, and exits.
func ServeListing(targets []byte) {
	_ = json.NewEncoder(os.NewFile(outcomesFD, "outcomes")).Encode(listing{Protocol: protocol(), Targets: targets}) // The parent notices.
	os.Exit(0)
}
