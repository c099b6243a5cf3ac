package aws_test

import (
	"fmt"

	"github.com/soaksim/soaksim/fakecloud/aws"
	"github.com/soaksim/soaksim/fakecloud/ec2"
)

func Example() {
	api := aws.API{Services: []aws.Service{aws.KMS(), aws.IAM()}, EC2: &ec2.API{}}
	fmt.Println(api.Validate(), api.Serves("kms.eu-west-1.amazonaws.com"))
	// Output: <nil> true
}
