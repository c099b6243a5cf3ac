package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/scenarios"
)

// A remoteTarget is the part of a Target that stands for one in another program.
type remoteTarget struct {
	program worker.Program
	facts   facts
	// err is why that program refuses the target, or nil.
	err error
}

// A targetListing is what a program says of one of its targets.
type targetListing struct {
	Name     string
	Settings scenarios.Controller
	Honours  []string
	Isolate  bool
	Facts    facts
	Error    string
}

// listTargets returns what this program says of its targets, when another asks.
func listTargets(targets []*Target) []byte {
	listings := []targetListing{}
	for _, t := range targets {
		listing := targetListing{Name: t.Name, Settings: t.Settings, Honours: t.Honours, Isolate: t.Isolate}
		var err error
		listing.Facts, err = t.gatherFacts()
		if err != nil {
			listing.Error = err.Error()
		}
		listings = append(listings, listing)
	}
	data, _ := json.Marshal(listings) // It is plain data.
	return data
}

// TargetsOf returns the targets that another program registers, such as a test binary that calls soaktest.Main. They can be run
// like this program's own, and need not be registered. That program plays their iterations, in the folder dir, so of their fields
// only Name, Settings, Honours and Isolate are set. Both programs must have the same version of soaksim.
func TargetsOf(ctx context.Context, binary, dir string) ([]*Target, error) {
	program := worker.Program{Path: binary, Dir: dir}
	data, err := program.ListTargets(ctx)
	if err != nil {
		return nil, err
	}
	var listings []targetListing
	if err := json.Unmarshal(data, &listings); err != nil {
		return nil, fmt.Errorf("reading its list of targets: %w", err)
	}
	var targets []*Target
	for _, l := range listings {
		remote := &remoteTarget{program: program, facts: l.Facts}
		if l.Error != "" {
			remote.err = errors.New(l.Error)
		}
		targets = append(targets, &Target{Name: l.Name, Settings: l.Settings, Honours: l.Honours, Isolate: l.Isolate, remote: remote})
	}
	if len(targets) == 0 {
		return nil, errors.New("it registers no target")
	}
	return targets, nil
}

// program returns the program whose workers play the target.
func (t *Target) program() worker.Program {
	if t.remote != nil {
		return t.remote.program
	}
	return worker.Program{}
}
