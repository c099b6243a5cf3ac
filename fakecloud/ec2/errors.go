package ec2

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
)

// These are the EC2 error codes that are used in more than one place.
const (
	alreadyAssociated   = "Resource.AlreadyAssociated"
	dependencyViolation = "DependencyViolation"
	groupNotFound       = "InvalidGroup.NotFound"
	invalidValue        = "InvalidParameterValue"
	subnetNotFound      = "InvalidSubnetID.NotFound"
)

// badRequest returns an EC2 error with the status 400.
func badRequest(code, format string, args ...any) *awswire.Error {
	return &awswire.Error{Status: http.StatusBadRequest, Code: code, Message: fmt.Sprintf(format, args...)}
}

func missingParameter(name string) error {
	return badRequest("MissingParameter", "The request must contain the parameter %s", name)
}

func invalidParameter(name, value string) error {
	return badRequest(invalidValue, "Value (%s) for parameter %s is invalid.", value, name)
}

func notFound(code string, k fakecloud.Key) *awswire.Error {
	return badRequest(code, "The %s ID '%s' does not exist", k.Kind, k.ID)
}

func hasDependencies(k fakecloud.Key) error {
	return badRequest(dependencyViolation, "The %s '%s' has dependencies and cannot be deleted.", k.Kind, k.ID)
}

// errorResponse renders err as EC2's XML error. An error that EC2 would not have sent, such as
// an unsupported request or a cancelled context, is returned as an error instead.
func errorResponse(err error) (*http.Response, error) {
	e, ok := errors.AsType[*awswire.Error](err)
	if cloudErr, fromCloud := errors.AsType[*fakecloud.Error](err); fromCloud && cloudErr.Code != fakecloud.Unsupported {
		needsKind := cloudErr.Code == fakecloud.NotFound || cloudErr.Code == fakecloud.QuotaExceeded
		if needsKind && !slices.ContainsFunc(kinds, func(k kind) bool { return k.Name == cloudErr.Key.Kind }) {
			return nil, unsupported("the error %q, which its handler must answer with a Refusal", cloudErr)
		}
		e, ok = toAPIError(cloudErr), true
	}
	if !ok {
		return nil, err
	}
	return xmlResponse(e.Status, "", node("Response",
		node("Errors", node("Error", leaf("Code", e.Code), leaf("Message", e.Message))),
		leaf("RequestID", awswire.RequestID),
	)), nil
}

// toAPIError returns the EC2 error that corresponds to an error of the fake cloud.
func toAPIError(e *fakecloud.Error) *awswire.Error {
	switch e.Code {
	case fakecloud.Unavailable:
		return &awswire.Error{Status: http.StatusServiceUnavailable, Code: "Unavailable", Message: "The service is unavailable. Please try again shortly."}
	case fakecloud.Throttled:
		return &awswire.Error{Status: http.StatusServiceUnavailable, Code: "RequestLimitExceeded", Message: "Request limit exceeded."}
	case fakecloud.NotFound:
		return notFound(kindNamed(e.Key.Kind).notFoundCode, e.Key)
	case fakecloud.QuotaExceeded:
		return badRequest(kindNamed(e.Key.Kind).overLimitCode, "The limit on resources of type %s has been reached.", e.Key.Kind)
	case fakecloud.TokenMismatch, fakecloud.TokenSpent, fakecloud.TokenReused:
		return badRequest("IdempotentParameterMismatch", "The client token belongs to an earlier request.")
	default:
		// This error suits every other case: any action can get it, no SDK retries it, and
		// it does not blame the request's parameters.
		return &awswire.Error{Status: http.StatusForbidden, Code: "UnauthorizedOperation", Message: "You are not authorized to perform this operation."}
	}
}
