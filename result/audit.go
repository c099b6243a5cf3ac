package result

import (
	"time"
)

// A Cause is one thing to fix, as an audit found it.
type Cause struct {
	// ID is the same from one audit of a controller to the next, whatever the seed.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Finding is the gravest that it brings about, and Also has the others.
	Finding Finding   `json:"finding"`
	Also    []Finding `json:"also,omitempty"`
	Target  string    `json:"target"`
	// Kind is the kind of object that suffers. It is empty if that is not known.
	Kind  string `json:"kind"`
	Needs Need   `json:"needs"`
	// LagFrom is, for a cause that needs lag, the least at which its story shows it.
	LagFrom time.Duration `json:"lagFrom,omitempty"`
	// Accepted is set if the cause is on the list of known ones.
	Accepted bool `json:"accepted"`
	// Failure is the file that replays it, relative to the report.
	Failure string `json:"failure"`
	// Check is set if the target or its description could be at fault, and says what to look at.
	Check string `json:"check,omitempty"`
	// Remedy is the usual fix, and Incident a public one that is like this cause.
	Remedy   string   `json:"remedy"`
	Incident Incident `json:"incident,omitzero"`
	// Story is the shortest failure that shows it.
	Story Failure `json:"story"`
}

// An Incident is a public one that the catalogue reproduces.
type Incident struct {
	// Scenario is its name in the catalogue, and Source its thread on GitHub, as "owner/repo#1".
	Scenario string `json:"scenario"`
	Source   string `json:"source"`
}

// A Need says how much has to go wrong for a cause to show.
type Need string

// The needs. NeedsNothing is a perfect cloud, with ordinary users and caches.
const (
	NeedsNothing       Need = "nothing"
	NeedsRestart       Need = "restart"
	NeedsError         Need = "error"
	NeedsLostReply     Need = "lost-reply"
	NeedsLag           Need = "lag"
	NeedsOutsideChange Need = "outside-change"
	NeedsRestore       Need = "restore"
)

// An Audit says what the search of one target has covered.
type Audit struct {
	// Budget is the most plays that the search could make. It is 0 if only time limited them.
	Budget int     `json:"budget"`
	Stages []Stage `json:"stages"`
	// Coverage has a cell for each kind of object and each fault that the audit can try on the target.
	Coverage []Coverage `json:"coverage"`
	// Stopped, if set, says why the search ended early. That leaves it undecided, unless a cause fails it.
	Stopped string `json:"stopped,omitempty"`
}

// A Stage is one part of an audit's search.
type Stage struct {
	Name string `json:"name"`
	// Played counts its plays, of the Possible ones. The swarm has no end, and a Possible of 0.
	Played   int `json:"played"`
	Possible int `json:"possible"`
}

// A Coverage says how one kind of object fared under one fault. It held if there were Plays and no Causes.
type Coverage struct {
	Kind  string `json:"kind"`
	Fault string `json:"fault"`
	// Plays counts those in which the fault reached an object of the kind.
	Plays int `json:"plays"`
	// Causes has the IDs of the causes that it helped to bring about.
	Causes []string `json:"causes,omitempty"`
}
