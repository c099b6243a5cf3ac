package worker

import "github.com/soaksim/soaksim/internal/environment"

// workerEnvironment returns the environment of a worker for the target of this name.
func workerEnvironment(parent []string, target string) []string {
	return append(environment.Hide(parent),
		targetVariable+"="+target,
		// The scheduler does one thing at a time, so one thread is fastest, and the workers fill the cores between
		// them.
		"GOMAXPROCS=1",
		"TZ=UTC",
		// The stacks of all goroutines could push the cause of a panic out of the output that the parent keeps.
		"GOTRACEBACK=single",
	)
}
