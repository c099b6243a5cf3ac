package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/text/suggest"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

// A describedCloud is what `soaksim serve` can run.
type describedCloud interface {
	fakecloud.API
	Validate() error
	Capabilities() fakecloud.Capabilities
}

const (
	shippedPrefix = "aws:"
	shippedEC2    = shippedPrefix + "ec2"
)

var shippedServices = map[string]func() aws.Service{
	"aws:cloudfront": aws.CloudFront, "aws:dynamodb": aws.DynamoDB, "aws:iam": aws.IAM, "aws:kms": aws.KMS, "aws:sqs": aws.SQS,
}

func shippedNames() []string {
	names := slices.AppendSeq([]string{shippedEC2}, maps.Keys(shippedServices))
	slices.Sort(names)
	return names
}

// loadCloud reads the description of a REST API, or those of any number of AWS services with commas between them.
func loadCloud(argument string) (describedCloud, error) {
	parts := strings.Split(argument, ",")
	if _, err := os.Stat(argument); err == nil {
		parts = []string{argument} // The name of a file may have a comma.
	}
	var api aws.API
	for _, part := range parts {
		if len(parts) > 1 {
			part = strings.TrimSpace(part)
		}
		switch name := strings.ToLower(part); {
		case name == shippedEC2:
			api.EC2 = &ec2.API{}
		case shippedServices[name] != nil:
			api.Services = append(api.Services, shippedServices[name]())
		default:
			data, err := yamlstruct.ReadFile(part)
			if err != nil && strings.HasPrefix(name, shippedPrefix) {
				err = fmt.Errorf("no description %q ships with soaksim; did you mean %q?", part, suggest.Nearest(name, shippedNames()))
			}
			if err != nil {
				return nil, err
			}
			if len(parts) == 1 && !yamlstruct.HasVersion(data, "soaksim/aws/v1") {
				return rest.Parse(part, data)
			}
			service, err := aws.Parse(part, data)
			if err != nil {
				return nil, err
			}
			api.Services = append(api.Services, service)
		}
	}
	return api, nil
}
