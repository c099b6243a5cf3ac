package sample

import (
	"strconv"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// Main is the object that LostReply is about.
var Main = history.Ref{Kind: "Network", Name: "main"}

// process is the controller's one process in sample histories.
const process = "controller#1"

// Start is when sample histories begin. It is deliberately not a whole second, because
// the times in an object's annotations are, and tests must see the difference.
var Start = time.Date(2000, 1, 1, 0, 0, 0, 300e6, time.UTC)

// Call returns the event of a call that controller#1 made for Main, at a time in milliseconds.
// name is the resource or object that it addressed, and sets lists the annotations that it wrote.
func Call(ms int, op history.Op, name, outcome string, sets ...string) history.Event {
	call := &history.Call{Op: op, For: Main, Kind: "VPC", Name: name, Outcome: outcome, Sets: sets}
	if !op.IsCloud() {
		call.Kind = Main.Kind
	}
	return history.Event{At: time.Duration(ms) * time.Millisecond, By: process, ByController: true, Call: call}
}

// resourceChange returns the event of a change that controller#1 made to a resource, at
// a time in milliseconds. Reads show the change after lag.
func resourceChange(ms int, id string, change history.ResourceChange, lag time.Duration) history.Event {
	at := time.Duration(ms) * time.Millisecond
	return history.Event{At: at, By: process, ByController: true, Resource: &history.Resource{Kind: "VPC", ID: id, Change: change, GetAt: at + lag, ListAt: at + lag}}
}

// LostReply returns the failure of a leak: the reply to a create is lost, and a second create
// follows. Like a real history, this one also has routine events and those of another object.
func LostReply() result.Failure {
	const (
		ms = time.Millisecond
		ok = history.OK
	)
	other := history.Ref{Kind: "Network", Name: "other"}
	lostCreate := Call(210, history.CloudCreate, "vpc-0a1f", ok)
	lostCreate.Call.Struck = []string{"lose-reply"}
	otherCreate := Call(500, history.CloudCreate, "vpc-beef", ok)
	otherCreate.Call.For = other
	recorded := history.Object{Ref: Main, IDs: []string{"vpc-77c2"}, Succeeded: Start.Add(1700 * ms)}
	ready := recorded
	ready.Ready = true

	events := []history.Event{
		{Phase: history.Chaos},
		{By: process, ByController: true, Process: history.Started},
		{At: 10 * ms, By: history.User, Object: &history.Object{Ref: Main}},
		{At: 10 * ms, By: history.User, Object: &history.Object{Ref: other}},
		{At: 20 * ms, By: process, ByController: true, Reconcile: &history.Reconcile{Object: Main}},
		{At: 20 * ms, By: process, ByController: true, Handle: &history.Handle{ID: 1, Change: history.Opened}},
		{At: 210 * ms, Fault: &history.Fault{Kind: "lose-reply", Call: &history.Place{Op: history.CloudCreate, Nth: 1}}},
		lostCreate, resourceChange(210, "vpc-0a1f", history.Created, 0),
		Call(220, history.KubeUpdate, "main", ok, history.CreateFailed),
		Call(230, history.KubeStatus, "main", ok),
		otherCreate, resourceChange(500, "vpc-beef", history.Created, 0),
		Call(1930, history.CloudCreate, "vpc-77c2", ok), resourceChange(1930, "vpc-77c2", history.Created, 8*time.Second),
		Call(1940, history.KubeUpdate, "main", ok, history.ExternalName, history.CreateSucceeded),
		{At: 1940 * ms, By: process, ByController: true, Object: &recorded},
		Call(3000, history.CloudGet, "vpc-77c2", "NotFound"),
		Call(5000, history.CloudGet, "vpc-77c2", "NotFound"),
		Call(9000, history.CloudGet, "vpc-77c2", "NotFound"),
		Call(17000, history.CloudGet, "vpc-77c2", ok),
		{At: 17010 * ms, By: process, ByController: true, Object: &ready},
		Call(77000, history.CloudGet, "vpc-77c2", ok),
		{At: 10 * time.Minute, Phase: history.Settle},
		{At: 40 * time.Minute, Phase: history.Teardown},
		{At: 41 * time.Minute, Phase: history.End},
	}
	return result.Failure{
		Finding: result.Leak, Seed: 100, Scenario: "apiVersion: soaksim/v1\nname: lost-reply\n", GracePeriod: 30 * time.Second,
		Violation: result.Violation{
			Finding: result.Leak, At: 40 * time.Minute, Object: Main, Kind: "VPC", ID: "vpc-0a1f",
			Message: "vpc-0a1f, made for Network/main; no object records it",
		},
		Before: result.Size{Objects: 10, Faults: 7}, After: result.Size{Objects: 1, Faults: 1},
		History: history.History{Start: Start, Events: events},
	}
}

// Churn returns LostReply with a long history, in which Main gets the given number of resources,
// one a second. All are deleted again, except for the one in the middle, which leaks.
func Churn(resources int) result.Failure {
	f := LostReply()
	var events []history.Event
	for i := range resources {
		id := "vpc-" + strconv.Itoa(i)
		at := 1000 * i
		create := Call(at, history.CloudCreate, id, history.OK)
		if i == resources/2 {
			id = f.Violation.ID
			create.Call.Name = id
			create.Call.Struck = []string{"lose-reply"}
		}
		events = append(events, create, resourceChange(at, id, history.Created, 0), Call(at+100, history.CloudGet, id, history.OK))
		if id != f.Violation.ID {
			events = append(events, Call(at+500, history.CloudDelete, id, history.OK), resourceChange(at+500, id, history.Deleted, 0))
		}
	}
	f.Violation.At = time.Duration(resources) * time.Second
	events = append(events, history.Event{At: f.Violation.At, Phase: history.Teardown})
	f.History.Events = events
	return f
}
