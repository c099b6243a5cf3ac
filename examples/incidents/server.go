package main

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/soaksim/soaksim/fakecloud"
)

// A server is a Kubernetes object of kind Server. It stands for one instance in the cloud.
type server struct{ *unstructured.Unstructured }

func newServer() server {
	return server{&unstructured.Unstructured{Object: map[string]any{"apiVersion": "incidents.soaksim.io/v1", "kind": "Server"}}}
}

// status returns a text field of the server's status, or "" if it is not set.
func (s server) status(field string) string {
	value, _, _ := unstructured.NestedString(s.Object, "status", field)
	return value
}

// key identifies the server's instance in the cloud.
func (s server) key() fakecloud.Key { return fakecloud.Key{Kind: instance, ID: s.status("id")} }

// spec returns a text field of the server's spec, or "" if it is not set.
func (s server) spec(field string) string {
	value, _, _ := unstructured.NestedString(s.Object, "spec", field)
	return value
}

// request returns the request that creates the server's instance. The idempotency token may be empty.
func (s server) request(token string) fakecloud.CreateRequest {
	return fakecloud.CreateRequest{
		Kind: instance, Token: token,
		Fields: map[string]string{"image": s.spec("image"), "zone": s.spec("zone")},
		Tags:   map[string]string{"cluster": thisCluster, "server": s.GetName()},
	}
}
