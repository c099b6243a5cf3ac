package fault

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/soaksim/soaksim/sim"
)

// The values of "as", which says in what form the caller meets a failure. SDKs retry each
// differently. Left out, the server answers with an error of its own, such as a 503.
const (
	asReset     = "reset"
	asTimeout   = "timeout"
	asThrottled = "throttled"
)

const (
	// defaultHang is how long a call that times out goes unanswered, unless its caller gives up sooner.
	defaultHang = 30 * time.Second
	// defaultRetryAfter is the wait that a throttled caller is asked for.
	defaultRetryAfter = time.Second
)

// A ThrottledError fails a call with a request to come back later. The call had no effect.
type ThrottledError struct {
	// RetryAfter is in whole seconds, as the HTTP header of that name is.
	RetryAfter time.Duration
}

func (e *ThrottledError) Error() string {
	return "too many requests; retry after " + e.RetryAfter.String()
}

// IsClearRejection reports whether a fault's error tells the caller that the call had no effect.
func IsClearRejection(err error) bool {
	_, throttled := errors.AsType[*ThrottledError](err)
	return throttled || errors.Is(err, sim.ErrRejected)
}

// ambiguousError returns the error that leaves open whether a call took effect, in the form that
// a firing asks for. A time-out also makes the call hang.
func ambiguousError(f Firing, effect *sim.FaultEffect) error {
	switch f.As {
	case asReset:
		return &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", syscall.ECONNRESET)}
	case asTimeout:
		effect.ReplyDelay += cmp.Or(f.Length, defaultHang)
		return &net.OpError{Op: "read", Net: "tcp", Err: os.ErrDeadlineExceeded}
	}
	return sim.ErrAmbiguous
}

// validateForm refuses the fields of an error or a lost reply that contradict its "as".
func validateForm(given map[string]string) []Problem {
	form := given["as"]
	_, hasLength := given["for"]
	switch {
	case form != "" && given["definite"] == "true":
		return []Problem{{Field: "definite", Message: `cannot go with "as", which says by itself whether the call had no effect`}}
	case hasLength && form != asTimeout && form != asThrottled:
		return []Problem{{Field: "for", Message: fmt.Sprintf(`does not apply to a fault of kind %s, except with "as: timeout" or "as: throttled"`, given["kind"])}}
	}
	return nil
}
