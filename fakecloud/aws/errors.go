package aws

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
)

// A cause is a reason for an error. Each service has its own codes for them.
type cause string

const (
	missing       cause = "missing"
	taken         cause = "taken"
	inUse         cause = "inUse"
	deleted       cause = "deleted"
	quota         cause = "quota"
	tokenMismatch cause = "tokenMismatch"
	invalid       cause = "invalid"
	denied        cause = "denied"
	throttled     cause = "throttled"
	unavailable   cause = "unavailable"
)

var causes = map[fakecloud.Code]cause{
	fakecloud.NotFound: missing, fakecloud.AlreadyExists: taken, fakecloud.InUse: inUse, fakecloud.SoftDeleted: deleted,
	fakecloud.QuotaExceeded: quota, fakecloud.Rejected: invalid, fakecloud.Throttled: throttled, fakecloud.Unavailable: unavailable,
	fakecloud.TokenMismatch: tokenMismatch, fakecloud.TokenSpent: tokenMismatch, fakecloud.TokenReused: tokenMismatch,
}

// commonErrors returns the errors that any service of a protocol can give. The codes for the other causes differ too much
// to be guessed. Both SDKs retry the last two of these, the one by its code and the other by its status.
func commonErrors(p awswire.Protocol) errorTexts {
	switch {
	case p.IsXML():
		return errorTexts{invalid: "ValidationError", denied: "AccessDenied 403", throttled: "Throttling", unavailable: "ServiceUnavailable"}
	case p.IsREST():
		return errorTexts{invalid: "ValidationException", denied: "AccessDeniedException 403", throttled: "ThrottlingException 429", unavailable: "ServiceUnavailableException"}
	}
	return errorTexts{invalid: "ValidationException", denied: "AccessDeniedException", throttled: "ThrottlingException", unavailable: "ServiceUnavailable"}
}

var errorText = regexp.MustCompile(`^([A-Za-z][\w.]*)(?: +(\d{3})(?: +([\w.]+))?)?$`)

// parseError reads a text such as "NoSuchEntity 404".
func parseError(text string, why cause) (*awswire.Error, error) {
	parts := errorText.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return nil, fmt.Errorf("want a code and optionally a status, as in \"NoSuchEntity 404\", not %q", text)
	}
	usual := http.StatusBadRequest
	if why == unavailable {
		usual = http.StatusServiceUnavailable
	}
	status, _ := strconv.Atoi(parts[2]) // One that is left out gives 0.
	if status != 0 && status/100 != usual/100 && why != throttled {
		return nil, fmt.Errorf("the status must be a %dxx, not %d, since SDKs decide by it whether to retry", usual/100, status)
	}
	return &awswire.Error{Code: parts[1], Status: cmp.Or(status, usual), QueryCode: parts[3]}, nil
}

func (c *compiler) checkErrors(texts errorTexts, at string) {
	for _, why := range sortedKeys(texts) {
		e, err := parseError(texts[why], why)
		if c.require(err == nil, at+"."+string(why), "%s: %v", why, err) {
			c.require(e.Status >= http.StatusBadRequest && e.Status < 600, at+"."+string(why), "%s: %d is not the status of an error", why, e.Status)
		}
	}
}

// failure returns the response to a call that has failed. An error that AWS would not have sent, such as that of a
// request which is not modelled or of a context, is returned as it is.
func (c *call) failure(err error) (*http.Response, error) {
	if own, isOwn := errors.AsType[*awswire.Error](err); isOwn {
		return c.service.spec.Protocol.Failure(own), nil
	}
	e, fromCloud := errors.AsType[*fakecloud.Error](err)
	if !fromCloud || e.Code == fakecloud.Unsupported {
		return nil, err
	}
	why := causes[e.Code]
	if why == invalid && !c.foundInvalid.Load() {
		why = denied // A fault has rejected it.
	}
	text := c.errorFor(why, e.Key)
	if text == "" {
		return nil, c.refuse("the description needs an error for the cause %q (%v)", why, e)
	}
	answer, _ := parseError(text, why) // Compiling has checked it.
	answer.Message = messageFor(why, e)
	return c.service.spec.Protocol.Failure(answer), nil
}

// errorFor returns the most specific error that the description gives a cause, or "". about is the resource concerned.
func (c *call) errorFor(why cause, about fakecloud.Key) string {
	text, r := c.action.Errors[why], c.action.resource
	// What is missing may be a resource that the request only refers to.
	if other := c.service.resourceOf(about.Kind); other != nil && other != r && (why == missing || why == deleted) {
		text, r = "", other
	}
	if r != nil {
		text = cmp.Or(text, r.Errors[why])
	}
	return cmp.Or(text, c.service.spec.Errors[why], commonErrors(c.service.spec.Protocol)[why])
}

func messageFor(why cause, e *fakecloud.Error) string {
	switch why {
	case missing:
		return fmt.Sprintf("The %s %s does not exist.", e.Key.Kind, e.Key.ID)
	case taken:
		// CloudFront's message ends in this way, and is the only place where it gives the ID.
		return fmt.Sprintf("Another %s has that name. Already exists: %s", e.Key.Kind, e.Key.ID)
	case inUse:
		return fmt.Sprintf("It is in use by the %s %s.", e.Key.Kind, e.Key.ID)
	case deleted:
		return fmt.Sprintf("The %s %s has been deleted, and is not yet gone.", e.Key.Kind, e.Key.ID)
	case tokenMismatch:
		return "The token belongs to an earlier request, which had other parameters or whose resource is gone."
	case invalid:
		return e.Detail
	case throttled:
		return "Rate exceeded"
	}
	return e.Error()
}

func notFound(k fakecloud.Key) error { return &fakecloud.Error{Code: fakecloud.NotFound, Key: k} }

// rejected returns the error for a bad request, which the caller gets as a response.
func rejected(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Rejected, Detail: fmt.Sprintf(format, args...)}
}

// emptyParam returns the error for a request that names a resource by an empty text. AWS's models want one character at least.
func emptyParam(name string) error { return rejected("the parameter %s is empty", name) }

// unsupported returns the error for a request that is not modelled, which fails the run.
func unsupported(format string, args ...any) error {
	return &fakecloud.Error{Code: fakecloud.Unsupported, Detail: fmt.Sprintf(format, args...)}
}

// refuse is unsupported for something about this call's request.
func (c *call) refuse(format string, args ...any) error {
	return unsupported("%s %s: %s", c.service.name(), c.action.name, fmt.Sprintf(format, args...))
}
