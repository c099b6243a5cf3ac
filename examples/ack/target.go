// Package ack has two of the AWS Controllers for Kubernetes (ACK), unmodified, as targets.
package ack

import (
	"fmt"
	"time"

	ec2api "github.com/aws-controllers-k8s/ec2-controller/apis/v1alpha1"
	"github.com/aws-controllers-k8s/ec2-controller/pkg/resource"
	_ "github.com/aws-controllers-k8s/ec2-controller/pkg/resource/internet_gateway" // Each of these registers its factory.
	_ "github.com/aws-controllers-k8s/ec2-controller/pkg/resource/route_table"
	_ "github.com/aws-controllers-k8s/ec2-controller/pkg/resource/vpc"
	ackapi "github.com/aws-controllers-k8s/runtime/apis/core/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/soaksim/soaksim/fakecloud/ec2"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/soak"
)

// Target returns the target "ack": the EC2 controller, with its VPC, RouteTable and InternetGateway kinds. Its
// settings are ACK's defaults.
func Target() (*soak.Target, error) {
	files, err := ec2Controller.files("vpcs")
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := ec2api.AddToScheme(scheme); err != nil {
		return nil, err
	}
	return &soak.Target{
		Name: "ack", Scheme: scheme, Setup: ec2Controller.setup(resource.GetManagerFactories), API: ec2.API{},
		Files: files, Objects: []string{"network.yaml"},
		CRDs: ec2Controller.crds("vpcs", "internetgateways", "routetables"),
		Kinds: []soak.Kind{
			{Name: "VPC", Field: "status.vpcID", Orphan: retained, Edit: retag, Wants: wantsOfVPC},
			{Name: "InternetGateway", Field: "status.internetGatewayID", Orphan: retained, Edit: retag},
			{Name: "RouteTable", Field: "status.routeTableID", Orphan: retained, Edit: retag},
		},
		Settings: scenarios.Controller{PollInterval: new(10 * time.Hour), Workers: new(1)},
		Honours:  []string{"pollInterval", "workers"},
	}, nil
}

// retained reports whether an object asks ACK to keep its AWS resource when the object is
// deleted.
func retained(o *unstructured.Unstructured) bool {
	return o.GetAnnotations()[ackapi.AnnotationDeletionPolicy] == string(ackapi.DeletionPolicyRetain)
}

// retag makes the nth change to an object for the edit fault. It sets a tag in the spec,
// because ACK ignores a change that leaves the generation alone.
func retag(o *unstructured.Unstructured, nth int) {
	tags := []any{map[string]any{"key": "edit", "value": fmt.Sprint(nth)}}
	_ = unstructured.SetNestedSlice(o.Object, tags, "spec", "tags") // A stored object's spec is a map.
}

// wantsOfVPC returns the fields that a VPC's spec asks its AWS resource to have.
func wantsOfVPC(o *unstructured.Unstructured) map[string]string {
	hostnames, _, _ := unstructured.NestedBool(o.Object, "spec", "enableDNSHostnames")
	return map[string]string{"enableDnsHostnames": fmt.Sprint(hostnames)}
}
