package sim

import "time"

// A task is something that the scheduler will do at a set time.
type task struct {
	at time.Duration
	// tie orders the tasks of one instant. It is drawn for calls, and zero for
	// the rest, which then keep the order in which they were planned.
	tie uint64
	seq uint64
	// owner, if set, holds the task back while it is paused and drops it once dead.
	owner *Process
	do    func()
}

// An agenda is a heap of tasks, the earliest first.
type agenda []*task

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }

func (a agenda) Less(i, j int) bool {
	x, y := a[i], a[j]
	if x.at != y.at {
		return x.at < y.at
	}
	if x.tie != y.tie {
		return x.tie < y.tie
	}
	return x.seq < y.seq
}

func (a *agenda) Push(t any) { *a = append(*a, t.(*task)) }

func (a *agenda) Pop() any {
	last := len(*a) - 1
	t := (*a)[last]
	(*a)[last] = nil
	*a = (*a)[:last]
	return t
}
