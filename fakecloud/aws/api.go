// Package aws puts AWS's protocols in front of the fake cloud, so that its real SDKs work against any service: JSON 1.0
// and 1.1, REST with JSON or XML, and the query protocol. A [Service] is read from a short description, and five ship with
// soaksim. docs/aws.md is the manual.
//
// Each request is one call to the cloud. One that its description does not cover fails the run. No signature is checked.
// As in package rest, which carries the calls out, each of a resource's Fields holds JSON.
package aws

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
)

// An API is one AWS account. It always answers STS's GetCallerIdentity. It implements fakecloud.API.
type API struct {
	Services []Service
	// EC2, if set, answers the requests for EC2.
	EC2 *ec2.API
}

const (
	ec2Service = "ec2"
	// defaultRegion is that of a request which names none.
	defaultRegion = "us-east-1"
)

var (
	// signatureScope matches the region and the service for which a request is signed.
	signatureScope = regexp.MustCompile(`Credential=[^/]*/\d{8}/([\w-]+)/([\w-]+)/aws4_request`)
	regionName     = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d+$`)
)

// Kinds implements fakecloud.API.
func (a API) Kinds() []fakecloud.Kind {
	var kinds []fakecloud.Kind
	if a.EC2 != nil {
		kinds = a.EC2.Kinds()
	}
	for _, s := range a.Services {
		kinds = append(kinds, s.kinds()...)
	}
	return kinds
}

// Serves implements fakecloud.API, for all of AWS's hosts. Serve then names any service that is not described.
func (a API) Serves(host string) bool { return awswire.IsHost(host) }

// Serve implements fakecloud.API.
func (a API) Serve(cloud fakecloud.Cloud, r *http.Request) (*http.Response, error) {
	name, region := a.addressOf(r)
	if name == ec2Service && a.EC2 != nil {
		return a.EC2.Serve(cloud, r)
	}
	for _, s := range a.withSTS() {
		if s.name() == name {
			return s.serve(cloud, r, region)
		}
	}
	if name == "" {
		return nil, unsupported("%s %s: the request is not signed, and its host names none of the services %s", r.Method, r.URL.Path, strings.Join(a.names(), ", "))
	}
	return nil, unsupported("the AWS service %q is not among those described, which are %v: add it to the aws.API", name, a.names())
}

// addressOf returns the service and the region that a request is for. Its signature says both, wherever it was sent.
// Without one they come from the host, and an API of one service needs no name.
func (a API) addressOf(r *http.Request) (service, region string) {
	if scope := signatureScope.FindStringSubmatch(r.Header.Get("Authorization")); scope != nil {
		return scope[2], scope[1]
	}
	names, region := a.names(), defaultRegion
	if len(names) == 1 && !awswire.IsHost(r.URL.Hostname()) {
		service = names[0]
	}
	for label := range strings.SplitSeq(r.URL.Hostname(), ".") {
		if slices.Contains(names, label) || label == sts().name() {
			service = label
		} else if regionName.MatchString(label) {
			region = label
		}
	}
	return service, region
}

// withSTS returns the services, of which the first of a name counts. So a description of STS replaces the built-in one.
func (a API) withSTS() []Service { return append(slices.Clip(a.Services), sts()) }

// names returns those of the services that were given.
func (a API) names() []string {
	var names []string
	if a.EC2 != nil {
		names = append(names, ec2Service)
	}
	for _, s := range a.Services {
		names = append(names, s.name())
	}
	return names
}

// Capabilities names the actions, which a scenario's faults can aim at, and says whether there are pages and slow writes.
func (a API) Capabilities() fakecloud.Capabilities {
	var can fakecloud.Capabilities
	if a.EC2 != nil {
		can = a.EC2.Capabilities()
	}
	for _, s := range a.withSTS() {
		for _, act := range s.actions {
			can.Actions = append(can.Actions, act.name)
			can.Pages = can.Pages || (act.Does == list && act.resource.Paging != nil)
		}
	}
	can.Immediate = !slices.ContainsFunc(a.Kinds(), func(k fakecloud.Kind) bool { return !k.Immediate })
	slices.Sort(can.Actions)
	can.Actions = slices.Compact(can.Actions)
	return can
}

// Validate refuses services that clash, and an action whose handler is missing. A soak calls it before it starts.
func (a API) Validate() error {
	var kinds []string
	for _, k := range a.Kinds() {
		kinds = append(kinds, k.Name)
	}
	errs := []error{checkDistinct("service", a.names()), checkDistinct("kind", kinds)}
	for _, s := range a.Services {
		if s.name() == "" {
			errs = append(errs, errors.New("aws.API: a Service must come from Load, Parse or a function such as KMS"))
		}
		for _, act := range s.actions {
			if act.Handler != "" && s.handlers[act.Handler] == nil {
				errs = append(errs, fmt.Errorf("aws.API: %s of %s needs the handler %q, which only a Go program can give, by WithHandler", act.name, s.name(), act.Handler))
			}
		}
	}
	return errors.Join(errs...)
}

func checkDistinct(what string, names []string) error {
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("aws.API: the %s %q is described twice", what, name)
		}
	}
	return nil
}
