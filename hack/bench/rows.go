package main

import "github.com/soaksim/soaksim/result"

// A row compares two measurements.
type row struct {
	name, goal  string
	base, other measurement
}

const linear = "no more than the work"

var rows = []row{
	{
		"800 CRDs against the one that is used", "at most 2, in time and memory",
		command(result.Passed, "run", "inputs/calm.yaml", "--target", "one-crd"),
		command(result.Passed, "run", "inputs/calm.yaml", "--target", "many-crds"),
	},
	{"1,000 halted objects against 100", "at most 15", sized("halts", "100"), sized("halts", "1000")},
	{"100 hours of outages against 10", "at most 12", sized("outages", "10h"), sized("outages", "100h")},
	{"A play of an audit that leaks, against a clean one", "at most 1.3", auditPlays(false /* leaks */), auditPlays(true /* leaks */)},
	{
		"explore --depth 2, against the same with --no-skip", "at most 0.5 in plays",
		command(result.Passed, "explore", "inputs/explore.yaml", "--depth", "2", "--no-skip"),
		command(result.Passed, "explore", "inputs/explore.yaml", "--depth", "2"),
	},
	{"Ten times the objects", linear, sized("objects", "300"), sized("objects", "3000")},
	{"Ten times the duration", linear, sized("duration", "5h"), sized("duration", "50h")},
	{
		"Ten times the kinds", linear,
		command(result.Passed, "run", "inputs/calm.yaml", "--iterations", "100", "--target", "3-kinds"),
		command(result.Passed, "run", "inputs/calm.yaml", "--iterations", "100", "--target", "30-kinds"),
	},
	{"Ten times the faults", linear, sized("faults", "100s"), sized("faults", "10s")},
	{
		"Ten times the budget of an audit", linear,
		command(result.Failed, "audit", "--target", "runtime", "--budget", "1000"),
		command(result.Failed, "audit", "--target", "runtime", "--budget", "10000"),
	},
}

// sized runs one of the inputs, with its param "size" set.
func sized(input, size string) measurement {
	return command(result.Passed, "run", "inputs/"+input+".yaml", "--set", "size="+size)
}
