package aws

import (
	"embed"
	"reflect"
	"sync"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/awswire"
	"github.com/soaksim/soaksim/fakecloud/internal/mistake"
	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/text/yamlstruct"
)

var fileFormat = yamlstruct.Format{
	APIVersion: "soaksim/aws/v1",
	Title:      "description of an AWS service",
	Keywords: map[reflect.Type][]string{
		reflect.TypeFor[awswire.Protocol]():   yamlstruct.Words(awswire.JSON10, awswire.JSON11, awswire.RESTJSON, awswire.RESTXML, awswire.Query),
		reflect.TypeFor[verb]():               yamlstruct.Words(create, get, list, update, remove, restore, tag, untag),
		reflect.TypeFor[cause]():              yamlstruct.Words(missing, taken, inUse, deleted, quota, tokenMismatch, invalid, denied, throttled, unavailable),
		reflect.TypeFor[rest.Match]():         yamlstruct.Words(rest.Equals, rest.Contains, rest.Prefix),
		reflect.TypeFor[fakecloud.IDFormat](): yamlstruct.Words(fakecloud.TextIDs, fakecloud.UUIDs),
		reflect.TypeFor[fakecloud.State]():    yamlstruct.Words(fakecloud.Creating, fakecloud.Ready, fakecloud.Deleting, fakecloud.Deleted),
	},
}

// Load reads the description of a service from a YAML or JSON file. Each of its errors names the file, the line and the cause.
func Load(path string) (Service, error) {
	data, err := yamlstruct.ReadFile(path)
	if err != nil {
		return Service{}, err
	}
	return Parse(path, data)
}

// Parse is Load for the contents of a file, such as an embedded one. Errors call that by this name.
func Parse(name string, data []byte) (Service, error) {
	var d description
	lines, err := fileFormat.Decode(name, data, &d)
	if err != nil {
		return Service{}, err
	}
	s, mistakes := compile(d)
	if err := mistake.InFile(name, lines, mistakes); err != nil {
		return Service{}, err
	}
	return s, nil
}

// Must returns the Service that Load or Parse has returned, and panics if they have failed.
func Must(s Service, err error) Service {
	if err != nil {
		panic(err)
	}
	return s
}

// Schema returns a JSON Schema of description files, for editors.
func Schema() []byte { return fileFormat.Schema(reflect.TypeFor[description]()) }

//go:embed services/*.yaml
var shippedFiles embed.FS

func shipped(name string) Service {
	data, _ := shippedFiles.ReadFile("services/" + name + ".yaml") // Parse refuses a file that is missing as empty.
	return Must(Parse(name+".yaml", data))
}

var sts = sync.OnceValue(func() Service { return shipped("sts") })

// CloudFront describes distributions, of the kind "cloudfront-distribution".
func CloudFront() Service { return shipped("cloudfront") }

// DynamoDB describes tables, of the kind "dynamodb-table", without their items.
func DynamoDB() Service { return shipped("dynamodb") }

// IAM describes the kinds "iam-role", "iam-policy" and "iam-attachment".
func IAM() Service { return shipped("iam") }

// KMS describes the kinds "kms-key" and "kms-alias".
func KMS() Service { return shipped("kms") }

// SQS describes queues, of the kind "sqs-queue", without their messages.
func SQS() Service { return shipped("sqs") }
