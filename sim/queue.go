package sim

import "time"

// A task is something that the scheduler will do at a set time.
type task struct {
	at time.Duration
	// tieBreak orders the tasks of one instant. It is random for calls, so that the seed
	// decides which arrives first, and zero for other tasks.
	tieBreak uint64
	// sequence keeps tasks that are otherwise equal in the order in which they were planned.
	sequence uint64
	// process is nil for the simulation's own tasks. Otherwise the task is held back
	// while that process is paused, and dropped once it is dead.
	process *Process
	do      func()
}

// A taskQueue holds the planned tasks, the earliest first. It implements heap.Interface.
type taskQueue []*task

func (q taskQueue) Len() int      { return len(q) }
func (q taskQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q taskQueue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if a.at != b.at {
		return a.at < b.at
	}
	if a.tieBreak != b.tieBreak {
		return a.tieBreak < b.tieBreak
	}
	return a.sequence < b.sequence
}

func (q *taskQueue) Push(t any) { *q = append(*q, t.(*task)) }

func (q *taskQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return t
}
