package provider

import (
	"encoding/json"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var clusterKind = schema.GroupVersionKind{Group: "cumulus.example.test", Version: "v1alpha1", Kind: "Cluster"}

// A Cluster is the smallest type that upjet accepts as a managed resource. In a real provider it is generated.
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec struct {
		ForProvider Attributes `json:"forProvider"`
	} `json:"spec"`
	Status struct {
		xpv2.ConditionedStatus `json:",inline"`
		AtProvider             Attributes `json:"atProvider,omitzero"`
	} `json:"status,omitzero"`
}

// Attributes are those of the Terraform resource.
type Attributes struct {
	ID    string `json:"id,omitempty"`
	Nodes int    `json:"nodes,omitempty"`
}

// A TerraformMap holds attributes in the form in which upjet takes and gives them.
type TerraformMap = map[string]any

func (a Attributes) toMap() (TerraformMap, error) {
	m := TerraformMap{}
	return m, convert(a, &m)
}

func convert[From, To Attributes | TerraformMap](from From, to *To) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// GetParameters implements resource.Terraformed, as do the methods up to LateInitialize.
func (c *Cluster) GetParameters() (TerraformMap, error) { return c.Spec.ForProvider.toMap() }

// GetMergedParameters returns the parameters, since a Cluster has no initProvider to merge with them.
func (c *Cluster) GetMergedParameters(bool) (TerraformMap, error) { return c.GetParameters() }

// GetInitParameters returns none.
func (c *Cluster) GetInitParameters() (TerraformMap, error) { return TerraformMap{}, nil }

// SetParameters writes to the spec.
func (c *Cluster) SetParameters(m TerraformMap) error { return convert(m, &c.Spec.ForProvider) }

// GetObservation returns what was last seen of the cluster.
func (c *Cluster) GetObservation() (TerraformMap, error) { return c.Status.AtProvider.toMap() }

// SetObservation notes what has been seen of the cluster.
func (c *Cluster) SetObservation(m TerraformMap) error { return convert(m, &c.Status.AtProvider) }

// GetID returns the ID that was last seen, or "".
func (c *Cluster) GetID() string { return c.Status.AtProvider.ID }

// GetTerraformResourceType returns the name of the Terraform resource.
func (c *Cluster) GetTerraformResourceType() string { return resourceType }

// GetTerraformSchemaVersion returns the first version.
func (c *Cluster) GetTerraformSchemaVersion() int { return 0 }

// GetConnectionDetailsMapping returns nothing, since no attribute is secret.
func (c *Cluster) GetConnectionDetailsMapping() map[string]string { return nil }

// LateInitialize changes nothing, since no parameter is optional.
func (c *Cluster) LateInitialize([]byte) (bool, error) { return false, nil }

// SetConditions implements resource.Managed.
func (c *Cluster) SetConditions(all ...xpv2.Condition) { c.Status.SetConditions(all...) }

// GetCondition implements resource.Managed.
func (c *Cluster) GetCondition(t xpv2.ConditionType) xpv2.Condition { return c.Status.GetCondition(t) }

// GetManagementPolicies implements resource.Managed. A Cluster is always fully managed.
func (c *Cluster) GetManagementPolicies() xpv2.ManagementPolicies {
	return xpv2.ManagementPolicies{xpv2.ManagementActionAll}
}

// SetManagementPolicies implements resource.Managed.
func (c *Cluster) SetManagementPolicies(xpv2.ManagementPolicies) {}

// GetWriteConnectionSecretToReference must exist, or crossplane-runtime fails before every Create.
func (c *Cluster) GetWriteConnectionSecretToReference() *xpv2.SecretReference { return nil }

// SetWriteConnectionSecretToReference implements resource.ConnectionSecretOwner.
func (c *Cluster) SetWriteConnectionSecretToReference(*xpv2.SecretReference) {}

// DeepCopyObject implements runtime.Object.
func (c *Cluster) DeepCopyObject() runtime.Object {
	out := *c
	c.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(c.Status.Conditions)
	return &out
}

// A ClusterList is a list of Clusters.
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Cluster `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *ClusterList) DeepCopyObject() runtime.Object {
	out := *l
	l.DeepCopyInto(&out.ListMeta)
	out.Items = make([]Cluster, len(l.Items))
	for i := range l.Items {
		out.Items[i] = *l.Items[i].DeepCopyObject().(*Cluster)
	}
	return &out
}

// Scheme returns a scheme that knows Clusters.
func Scheme() *runtime.Scheme {
	s := runtime.NewScheme()
	s.AddKnownTypes(clusterKind.GroupVersion(), &Cluster{}, &ClusterList{})
	metav1.AddToGroupVersion(s, clusterKind.GroupVersion())
	return s
}
