package plain

import (
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var networkKind = schema.GroupVersionKind{Group: "soaksim.io", Version: "v1", Kind: "Network"}

// A Network is the smallest type that Crossplane's reconciler accepts as a managed resource.
// It stands for one VPC in the fake cloud.
type Network struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec struct {
		ForProvider struct {
			Size int `json:"size"`
		} `json:"forProvider"`
	} `json:"spec"`
	Status xpv2.ConditionedStatus `json:"status,omitzero"`
}

// SetConditions implements resource.Managed.
func (n *Network) SetConditions(c ...xpv2.Condition) { n.Status.SetConditions(c...) }

// GetCondition implements resource.Managed.
func (n *Network) GetCondition(t xpv2.ConditionType) xpv2.Condition { return n.Status.GetCondition(t) }

// GetManagementPolicies implements resource.Managed. A Network is always fully managed.
func (n *Network) GetManagementPolicies() xpv2.ManagementPolicies { return nil }

// SetManagementPolicies implements resource.Managed.
func (n *Network) SetManagementPolicies(xpv2.ManagementPolicies) {}

// GetWriteConnectionSecretToReference must exist, or upstream fails before every Create.
func (n *Network) GetWriteConnectionSecretToReference() *xpv2.SecretReference { return nil }

// SetWriteConnectionSecretToReference implements resource.ConnectionSecretOwner.
func (n *Network) SetWriteConnectionSecretToReference(*xpv2.SecretReference) {}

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
	s := runtime.NewScheme()
	s.AddKnownTypes(networkKind.GroupVersion(), &Network{}, &NetworkList{})
	metav1.AddToGroupVersion(s, networkKind.GroupVersion())
	return s
}
