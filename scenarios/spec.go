package scenarios

import (
	"time"

	"github.com/soaksim/soaksim/result"
)

// A Spec is one run: one case of a scenario at one point of its matrix, with
// every param filled in. To write one in Go, start from New.
type Spec struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Targets, if not empty, lists the only targets that the run applies to.
	Targets    []string `yaml:"targets"`
	Iterations int      `yaml:"iterations"`
	// Seed is also the seed of the first iteration.
	Seed int64 `yaml:"seed"`
	// Duration is the virtual length of the chaos phase.
	Duration time.Duration `yaml:"duration"`
	// Settle is the longest virtual wait for convergence.
	Settle time.Duration `yaml:"settle"`
	// Swarm lets each iteration's seed switch each fault and each cloud lag on or off.
	Swarm bool `yaml:"swarm"`
	// Strict expects none of result.StrictFindings, which are otherwise only counted and shown.
	Strict bool `yaml:"strict"`

	Checks     Checks     `yaml:"checks"`
	Workload   Workload   `yaml:"workload"`
	Controller Controller `yaml:"controller"`
	Cloud      Cloud      `yaml:"cloud"`
	Kube       Kube       `yaml:"kube"`
	Faults     []Fault    `yaml:"faults"`
	// Expect holds the expectations that differ from the default: none, or any
	// for result.Halted and result.NeedlessHalt when there are faults.
	Expect map[result.Finding]result.Expectation `yaml:"expect"`

	// Case, Params and Swept say where in its scenario the run comes from.
	Case   string            `yaml:"-"`
	Params map[string]string `yaml:"-"`
	// Swept names the params that the matrix varies, in the file's order.
	Swept []string `yaml:"-"`

	// origin is nil unless the Spec was read from a file.
	origin *origin
}

// Checks tunes the findings.
type Checks struct {
	// StaleAfter is how long an object may wrongly claim health.
	StaleAfter time.Duration `yaml:"staleAfter"`
	// CallsPerMinute is how many calls that change nothing in the cloud may be made for one object in a
	// minute, before that is result.Churn. Zero means no limit.
	CallsPerMinute int `yaml:"callsPerMinute"`
}

// A Workload says which objects come and go.
type Workload struct {
	// Objects is how many copies of the target's objects exist side by side.
	Objects  int   `yaml:"objects"`
	CreateAt Range `yaml:"createAt"`
	// DeleteAfter counts from the object's creation.
	DeleteAfter Range `yaml:"deleteAfter"`
	// ReplaceAfter is the wait, once an object has gone, for a fresh one.
	ReplaceAfter Range `yaml:"replaceAfter"`
	// SameName gives each fresh object the name of the one that it replaces.
	SameName bool `yaml:"sameName"`
	// DeleteBy says how the user deletes objects. It is InBackground if empty.
	DeleteBy Deletion `yaml:"deleteBy"`
}

// A Deletion is a way in which a user deletes objects.
type Deletion string

// The ways to delete.
const (
	// InBackground lets an object go first, and its children afterwards.
	InBackground Deletion = "background"
	// InForeground keeps an object until its children have gone.
	InForeground Deletion = "foreground"
	// ByNamespace gives each copy of the objects a namespace of its own, and deletes that.
	ByNamespace Deletion = "namespace"
)

// Controller configures the controller and its processes. A nil setting means
// the target's own.
type Controller struct {
	// GracePeriod is for how long after a create the controller does not trust a NotFound.
	GracePeriod *time.Duration `yaml:"gracePeriod"`
	// PendingAnnotation stores an annotation before each create, so that the controller can tell
	// later that a create may have happened.
	PendingAnnotation *bool `yaml:"pendingAnnotation"`
	// RetryWrites retries the write that stores a create's outcome.
	RetryWrites *bool `yaml:"retryWrites"`
	// DeterministicName says that the caller chooses the resource's name, so that a create is safe
	// to repeat and the controller need not halt when its outcome is unknown.
	DeterministicName *bool `yaml:"deterministicName"`
	// PollInterval of zero means no polling.
	PollInterval *time.Duration `yaml:"pollInterval"`
	// Disconnect closes the cloud client after each reconcile.
	Disconnect *bool     `yaml:"disconnect"`
	Recovery   *Recovery `yaml:"recovery"`
	// SearchBound is how long recovery by tag waits for a resource to show in a search.
	SearchBound *time.Duration `yaml:"searchBound"`
	// Backoff holds the first and the longest retry delay.
	Backoff *Range `yaml:"backoff"`
	Workers *int   `yaml:"workers"`
	// ClockOffset is drawn for each process, and may be negative. It reaches
	// only a controller that reads the clock it is given.
	ClockOffset *Range `yaml:"clockOffset"`
	// Options are the target's own settings, passed on as text.
	Options map[string]string `yaml:"options"`

	// The simulator itself honours the remaining settings, for every target.

	// RestartDelay is the time until a process that ended is started again.
	RestartDelay Range `yaml:"restartDelay"`
	// Replicas is how many processes run side by side.
	Replicas       int  `yaml:"replicas"`
	LeaderElection bool `yaml:"leaderElection"`
}

// Recovery says what the controller does when it cannot tell whether a create took effect.
type Recovery string

// The recovery modes.
const (
	// RecoveryNone creates the resource again, at the risk of a duplicate.
	RecoveryNone Recovery = "none"
	// RecoveryHalt stops reconciling the object until a person steps in.
	RecoveryHalt Recovery = "halt"
	// RecoveryToken repeats the create with the same idempotency token.
	RecoveryToken Recovery = "token"
	// RecoveryTag searches for the resource by a tag that the create gave it.
	RecoveryTag Recovery = "tag"
)

// Kube configures the API server.
type Kube struct {
	Latency Range `yaml:"latency"`
	// WatchDelay is the time until a cache sees a write. Order is kept.
	WatchDelay Range `yaml:"watchDelay"`
}

// New returns a Spec with every default.
func New(name string) Spec {
	return Spec{
		Name:       name,
		Iterations: 1000,
		Seed:       1,
		Duration:   10 * time.Minute,
		Settle:     30 * time.Minute,
		Checks:     Checks{StaleAfter: 5 * time.Minute, CallsPerMinute: 300},
		Workload:   Workload{Objects: 1, DeleteAfter: Fixed(Never), ReplaceAfter: Fixed(Never), DeleteBy: InBackground},
		Controller: Controller{RestartDelay: Between(time.Second, 10*time.Second), Replicas: 1},
		Cloud: Cloud{
			IDs:            RandomIDs,
			Latency:        Between(20*time.Millisecond, 200*time.Millisecond),
			BackwardWindow: 10 * time.Second,
			Tags:           true,
			Tokens:         ReplayTokens,
			TokenLifetime:  Never,
			SpentTokens:    RejectTokens,
		},
		Kube: Kube{
			Latency:    Between(time.Millisecond, 5*time.Millisecond),
			WatchDelay: Between(time.Millisecond, 10*time.Millisecond),
		},
	}
}
