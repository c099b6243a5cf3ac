package kube

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// initialCreationTime is the creation time of the initial objects. It is just before the time
// at which a synctest clock starts.
var initialCreationTime = metav1.Date(1999, time.December, 31, 0, 0, 0, 0, time.UTC)

// createSystemNamespaces begins the objects that every Server starts with.
func (t *Types) createSystemNamespaces() {
	t.initialObjects = map[*resource]map[objectName]*entry{t.namespaces: {}, t.crds: {}}
	t.crdEncoders = map[string]func() error{}
	for _, n := range []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease} {
		o := toObject(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: n}})
		t.namespaces.rules.prepare(o, nil, "")
		// Servers share this entry, so its JSON is cached here and not on first use.
		t.addInitialObject(t.namespaces, o).encoded = encode(o.Object)
	}
}

// addCRDObject adds a CRD to the initial objects. The entry holds only its metadata, by which it is selected and
// owned, and gets the JSON of the whole when a client first asks for that.
func (t *Types) addCRDObject(d Definition) error {
	if t.crdEncoders[d.Name] != nil {
		return errors.New("it is given twice")
	}
	metadata := &metav1.PartialObjectMetadata{ObjectMeta: *d.ObjectMeta.DeepCopy()}
	metadata.Generation = 1
	e := t.addInitialObject(t.crds, toObject(metadata))
	t.crdEncoders[d.Name] = sync.OnceValue(func() error {
		crd, err := d.readWhole()
		if err != nil {
			return err
		}
		markEstablished(crd)
		whole := toObject(crd)
		maps.Copy(whole.Object, e.object.Object)
		e.encoded = encode(whole.Object)
		return nil
	})
	return nil
}

// addInitialObject adds a cluster-scoped object that every Server starts with. Its UID is
// derived from its kind and name, so it is the same in every run.
func (t *Types) addInitialObject(res *resource, o *object) *entry {
	o.SetGroupVersionKind(res.gvk)
	o.SetNamespace("")
	o.SetCreationTimestamp(initialCreationTime)
	o.SetUID(types.UID(uuid.NewSHA1(uuid.Nil, []byte(res.gvk.Kind+"/"+o.GetName())).String()))

	t.initialRevision++
	e := newEntry(res, o, t.initialRevision)
	e.shared = true
	t.initialObjects[res][e.name] = e
	return e
}

// markEstablished gives a CRD the status that it has once a real server serves it.
func markEstablished(crd *apiextensionsv1.CustomResourceDefinition) {
	trueCondition := func(t apiextensionsv1.CustomResourceDefinitionConditionType, reason string) apiextensionsv1.CustomResourceDefinitionCondition {
		return apiextensionsv1.CustomResourceDefinitionCondition{Type: t, Status: apiextensionsv1.ConditionTrue, Reason: reason, LastTransitionTime: initialCreationTime}
	}
	crd.Status.AcceptedNames = crd.Spec.Names
	crd.Status.Conditions = []apiextensionsv1.CustomResourceDefinitionCondition{
		trueCondition(apiextensionsv1.NamesAccepted, "NoConflicts"),
		trueCondition(apiextensionsv1.Established, "InitialNamesAccepted"),
	}
}
