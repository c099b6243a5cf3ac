package fault

import "strings"

// A Lag describes one kind of delay between a write and its being seen or completed. Unlike
// a fault, a lag is always there: each write draws a delay from the scenario's range.
type Lag struct {
	// Setting is the path of that range in a scenario. It also names the random choices of delays.
	Setting string
	// Doc explains the setting to someone who edits a scenario.
	Doc string
	// ChaosOnly is set if the delay is zero once the chaos phase is over.
	ChaosOnly bool
	// Swarmed is set if, under swarm, the seed switches the lag off in half of the iterations.
	Swarmed bool
}

// The kinds of lag.
var (
	ReadDelay = Lag{
		Setting: "cloud.readDelay", Doc: "The time until gets see a write.",
		ChaosOnly: true, Swarmed: true,
	}
	ListDelay = Lag{
		Setting: "cloud.listDelay", Doc: "The time until lists and tag searches see a write. Left out, they see it when gets do.",
		ChaosOnly: true, Swarmed: true,
	}
	WriteDelay = Lag{
		Setting: "cloud.writeDelay", Doc: "For how long a new ID is unknown to the writes that name it.",
		ChaosOnly: true, Swarmed: true,
	}
	CreateTime = Lag{Setting: "cloud.createTime", Doc: "How long an accepted create goes on."}
	DeleteTime = Lag{Setting: "cloud.deleteTime", Doc: "How long an accepted delete goes on."}
	UpdateTime = Lag{Setting: "cloud.updateTime", Doc: "How long the operation of an accepted update goes on."}

	OperationDelay = Lag{
		Setting: "cloud.operationDelay", Doc: "The time until polls see that an operation has begun, or has ended.",
		ChaosOnly: true, Swarmed: true,
	}
	WatchDelay = Lag{Setting: "kube.watchDelay", Doc: "The time until a cache sees a write. Order is kept.", ChaosOnly: true}
)

// Lags returns every kind of lag.
func Lags() []Lag {
	return []Lag{ReadDelay, ListDelay, WriteDelay, CreateTime, DeleteTime, UpdateTime, OperationDelay, WatchDelay}
}

// InCloud reports whether the lag is one of the cloud, and not of the API server.
func (l Lag) InCloud() bool { return strings.HasPrefix(l.Setting, "cloud.") }
