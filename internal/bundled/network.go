package bundled

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Network is the custom resource that the bundled controller manages. Each stands for one
// VPC in the fake cloud.
type Network struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec struct {
		Size int `json:"size"`
		// DeletionPolicy is "Orphan" if the VPC is to outlive the Network, and else "Delete" or empty.
		DeletionPolicy string `json:"deletionPolicy,omitempty"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

// Conditions implements runtime.Managed.
func (n *Network) Conditions() *[]metav1.Condition { return &n.Status.Conditions }

// OrphanOnDelete implements runtime.Orphaner.
func (n *Network) OrphanOnDelete() bool { return n.Spec.DeletionPolicy == "Orphan" }

// DeepCopyObject implements runtime.Object.
func (n *Network) DeepCopyObject() runtime.Object {
	c := *n
	n.DeepCopyInto(&c.ObjectMeta)
	c.Status.Conditions = slices.Clone(n.Status.Conditions)
	return &c
}

// A NetworkList is a list of Networks.
type NetworkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Network `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *NetworkList) DeepCopyObject() runtime.Object {
	c := *l
	l.DeepCopyInto(&c.ListMeta)
	c.Items = make([]Network, len(l.Items))
	for i := range l.Items {
		c.Items[i] = *l.Items[i].DeepCopyObject().(*Network)
	}
	return &c
}

// Scheme returns a scheme that knows Networks.
func Scheme() *runtime.Scheme {
	version := schema.GroupVersion{Group: "soaksim.io", Version: "v1"}
	s := runtime.NewScheme()
	s.AddKnownTypes(version, &Network{}, &NetworkList{})
	metav1.AddToGroupVersion(s, version)
	return s
}
