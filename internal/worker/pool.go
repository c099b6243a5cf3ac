package worker

import (
	"context"
	"strings"

	"github.com/soaksim/soaksim/result"
)

// A Pool is a fixed number of workers for one target, started when first needed.
type Pool struct {
	program Program
	target  string
	// isolate gives each job a fresh worker.
	isolate bool
	// idle has a place for each worker that is free. A nil stands for one that has yet to be started.
	idle chan *child
}

// NewPool returns a pool of size workers for a program's target of this name. With isolate, each job gets a fresh
// worker.
func NewPool(program Program, target string, size int, isolate bool) *Pool {
	p := &Pool{program: program, target: target, isolate: isolate, idle: make(chan *child, size)}
	for range size {
		p.idle <- nil
	}
	return p
}

// Size returns how many jobs can run at once.
func (p *Pool) Size() int { return cap(p.idle) }

// Do runs a job on the next free worker. Its only error is the context's: what goes wrong with a worker is
// the Outcome's Problem. The Spec must never change afterwards, since it is sent again only if the pointer
// differs.
func (p *Pool) Do(ctx context.Context, job Job) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	c := <-p.idle
	defer func() { p.idle <- c }()
	if c == nil {
		var err error
		c, err = startChild(p.program, p.target)
		if err != nil {
			return Outcome{Problem: &result.Problem{Kind: result.WorkerDied, Message: "cannot start a worker: " + err.Error()}}, nil
		}
	}
	out, err := c.runJob(ctx, job)
	switch {
	case err != nil:
		problem, exited := c.explainDeath()
		if exited {
			problem.Stack = strings.TrimSpace(p.findLastCall(ctx, job) + "\n" + problem.Stack)
		}
		c = nil
		out = Outcome{Problem: problem}
	case out.Last || p.isolate || ctx.Err() != nil:
		c.close()
		c = nil
	}
	return out, ctx.Err()
}

// findLastCall plays a job again with tracing, and returns the stack of the controller's last call before
// it called os.Exit, which leaves no stack of its own. It returns "" if that fails.
func (p *Pool) findLastCall(ctx context.Context, job Job) string {
	c, err := startChild(p.program, p.target)
	if err != nil {
		return ""
	}
	job.Trace = true
	_, err = c.runJob(ctx, job)
	c.close()
	at := strings.LastIndex(string(c.output), traceMark)
	if err == nil || at < 0 {
		return ""
	}
	stack, _, _ := strings.Cut(string(c.output[at:]), "\n\n")
	return stack
}

// Close waits for the jobs under way, and ends every worker.
func (p *Pool) Close() {
	for range p.Size() {
		if c := <-p.idle; c != nil {
			c.close()
		}
	}
}
