package runtime

import (
	"errors"
	"fmt"
	"time"

	"github.com/benbjohnson/clock"
	"sigs.k8s.io/controller-runtime/pkg/controller"
)

// Recovery says what the runtime does when it cannot tell whether a resource exists.
type Recovery string

// The recovery modes.
const (
	// RecoverNone does as Crossplane does. After a crash in mid-create it halts, which means
	// that it leaves the object alone until a person steps in. It leaks when a reply is lost
	// or lag outlasts the grace period.
	RecoverNone Recovery = "none"
	// RecoverByHalting halts, until a person steps in, whenever it cannot tell. It is for APIs
	// with neither idempotency tokens nor tags.
	RecoverByHalting Recovery = "halt"
	// RecoverByToken sends the create again under the same idempotency token. The Client must
	// be a TokenCreator.
	RecoverByToken Recovery = "token"
	// RecoverByTag tags each resource, and searches for the tag before it creates again. The
	// Client must be a TagCreator.
	RecoverByTag Recovery = "tag"
)

// An Option changes a default. Every protection is on by default.
type Option func(*options)

// options holds the settings. The With functions below describe each of them.
type options struct {
	gracePeriod, pollInterval, searchBound, timeout time.Duration

	pendingAnnotation, retryWrites, disconnect bool
	nameAsExternalName, deterministicName      bool

	recovery   Recovery
	clock      clock.Clock
	controller controller.Options
}

// newOptions applies options to the defaults, and checks that the result is consistent.
func newOptions(all []Option) (options, error) {
	o := options{
		gracePeriod: 30 * time.Second, pollInterval: time.Minute, searchBound: 5 * time.Minute, timeout: time.Minute,
		pendingAnnotation: true, retryWrites: true, disconnect: true,
		recovery: RecoverNone, clock: clock.New(),
	}
	for _, apply := range all {
		apply(&o)
	}
	switch o.recovery {
	case RecoverNone:
	case RecoverByHalting, RecoverByToken, RecoverByTag:
		if !o.pendingAnnotation {
			return options{}, errors.New("recovery needs the pending annotation")
		}
	default:
		return options{}, fmt.Errorf("unknown recovery mode %q", o.recovery)
	}
	return o, nil
}

// WithGracePeriod sets how long after a create the runtime assumes that a missing resource
// exists and that reads are lagging. The default is 30s.
func WithGracePeriod(d time.Duration) Option { return func(o *options) { o.gracePeriod = d } }

// WithPollInterval sets how often a healthy resource is observed. The default is 1m, and 0 means never.
func WithPollInterval(d time.Duration) Option { return func(o *options) { o.pollInterval = d } }

// WithTimeout bounds the external calls of one reconcile. The default is 1m.
func WithTimeout(d time.Duration) Option { return func(o *options) { o.timeout = d } }

// WithPendingAnnotation sets whether the runtime stores the create-pending annotation on the
// object before it sends a create.
func WithPendingAnnotation(on bool) Option { return func(o *options) { o.pendingAnnotation = on } }

// WithWriteRetries sets whether the write of a create's outcome is retried.
func WithWriteRetries(on bool) Option { return func(o *options) { o.retryWrites = on } }

// WithDisconnect sets whether each reconcile's client is disconnected.
func WithDisconnect(on bool) Option { return func(o *options) { o.disconnect = on } }

// WithNameAsExternalName makes an object's name its external name, unless it has
// one, for APIs in which the caller chooses. It is off by default.
func WithNameAsExternalName(on bool) Option { return func(o *options) { o.nameAsExternalName = on } }

// WithDeterministicName opts out of halting, which is safe only where a second
// create cannot make a second resource. It is off by default.
func WithDeterministicName(on bool) Option { return func(o *options) { o.deterministicName = on } }

// WithRecovery sets the recovery mode. The default is RecoverNone.
func WithRecovery(r Recovery) Option { return func(o *options) { o.recovery = r } }

// WithSearchBound sets how long RecoverByTag waits for a resource to show in a
// search. It must exceed the search lag plus the longest time from the pending
// write to the create's arrival. The default is 5m.
func WithSearchBound(d time.Duration) Option { return func(o *options) { o.searchBound = d } }

// WithClock sets the clock for timestamps and waits.
func WithClock(c clock.Clock) Option { return func(o *options) { o.clock = c } }

// WithControllerOptions sets the options, such as workers and backoff, of the controller that
// Setup builds. The default backoff is from 1s to 1m. Whatever the rate limiter, the runtime
// takes up to half off its delays for an object that keeps failing, so that objects which
// failed together do not retry together.
func WithControllerOptions(c controller.Options) Option { return func(o *options) { o.controller = c } }
