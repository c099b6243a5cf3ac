// Package worker plays and judges iterations in child processes. A worker is the current binary, or
// another Program, started with the name of a target in its environment. That gives each iteration the libraries' globals to
// itself, and keeps a controller that hangs or exits from taking the whole run with it.
//
// The parent uses a Pool, which sends each Job down one pipe as JSON and reads its Outcome from another.
// The child runs Serve.
package worker

import (
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// targetVariable is the environment variable that makes a process a worker, and names its target.
	targetVariable = instrument.WorkerVariable
	// Jobs and outcomes have file descriptors of their own, since a controller may print to the standard ones.
	jobsFD, outcomesFD = 3, 4
	// traceMark starts each stack that a traced job writes to standard error.
	traceMark = "soaksim: last seen at\n"
)

// A Job asks a worker to play one iteration.
type Job struct {
	// Spec is nil on the wire when it is that of the worker's last job.
	Spec *scenarios.Spec `json:"spec,omitempty"`
	Seed int64           `json:"seed"`
	// History asks for the history, and Logs for the controller's logs in it.
	History bool `json:"history,omitempty"`
	Logs    bool `json:"logs,omitempty"`
	// Outline asks for the outline of the history.
	Outline bool `json:"outline,omitempty"`
	// Writes asks for the changes to stored objects.
	Writes bool `json:"writes,omitempty"`
	// Screened is iteration.Iteration.Screened.
	Screened bool `json:"screened,omitempty"`
	// Trace prints a stack whenever the controller calls out, to find where it exits.
	Trace bool `json:"trace,omitempty"`
}
