package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// tailSize is how much of the end of a worker's output is kept, to explain its death.
const tailSize = 64 << 10

// A child is the parent's handle on one worker process.
type child struct {
	cmd            *exec.Cmd
	jobs, outcomes *os.File
	decoder        *json.Decoder
	// spec is the one that the worker got last, and need not be sent again.
	spec   *scenarios.Spec
	output tailBuffer
}

// startChild starts a worker for the target of this name.
func startChild(program Program, target string) (*child, error) {
	cmd, err := program.command(target)
	if err != nil {
		return nil, err
	}
	childJobs, jobs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childJobs.Close()
	outcomes, childOutcomes, err := os.Pipe()
	if err != nil {
		jobs.Close()
		return nil, err
	}
	defer childOutcomes.Close()

	c := &child{cmd: cmd, jobs: jobs, outcomes: outcomes, decoder: json.NewDecoder(outcomes)}
	c.cmd.ExtraFiles = []*os.File{childJobs, childOutcomes}
	c.cmd.Stdout = &c.output
	c.cmd.Stderr = &c.output
	c.cmd.WaitDelay = time.Second
	if err := c.cmd.Start(); err != nil {
		jobs.Close()
		outcomes.Close()
		return nil, err
	}
	return c, nil
}

// runJob sends a job and waits for its outcome. It kills the worker if the context ends. An error means
// that the worker is dead.
func (c *child) runJob(ctx context.Context, job Job) (Outcome, error) {
	defer context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })()
	if job.Spec == c.spec {
		job.Spec = nil
	} else {
		c.spec = job.Spec
	}
	// A worker that could not start up has said why, and may be gone before it is written to.
	_ = json.NewEncoder(c.jobs).Encode(job)
	var out Outcome
	err := c.decoder.Decode(&out)
	return out, err
}

// close asks the worker to exit, kills it if it does not, and returns how it ended, as in "exit status 1".
func (c *child) close() string {
	c.jobs.Close()
	defer time.AfterFunc(2*time.Second, func() { _ = c.cmd.Process.Kill() }).Stop()
	_ = c.cmd.Wait() // ProcessState says the same.
	c.outcomes.Close()
	return c.cmd.ProcessState.String()
}

// explainDeath closes a worker that has died, and works out why from its exit status and its last output.
// exited is set if it called os.Exit.
func (c *child) explainDeath() (p *result.Problem, exited bool) {
	how := c.close()
	output := string(c.output)
	p = &result.Problem{Kind: result.WorkerDied, Message: fmt.Sprintf("the worker died (%s)", how), Stack: lastLines(output)}
	for _, mark := range []string{"panic: ", "fatal error: "} {
		if at := strings.Index("\n"+output, "\n"+mark); at >= 0 {
			headline, _, _ := strings.Cut(output[at:], "\n")
			p.Message = "the worker died of a " + headline
			p.Stack = firstLines(output[at:])
			return p, false
		}
	}
	if c.cmd.ProcessState.Exited() {
		p.Message = fmt.Sprintf("the controller ended its worker by calling os.Exit (%s)", how)
	}
	return p, c.cmd.ProcessState.Exited()
}

// maxOutputLines is how much of a dead worker's output goes into a report.
const maxOutputLines = 60

func firstLines(text string) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[:min(len(lines), maxOutputLines)], "\n")
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-maxOutputLines):], "\n")
}

// A tailBuffer is an io.Writer that keeps at least the last tailSize bytes, and at most twice that.
type tailBuffer []byte

func (t *tailBuffer) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if len(*t) > 2*tailSize {
		*t = append((*t)[:0], (*t)[len(*t)-tailSize:]...)
	}
	return len(p), nil
}
