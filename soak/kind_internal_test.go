package soak

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/soaksim/soaksim/history"
)

const bothKindsOfStamp = `metadata:
  annotations:
    crossplane.io/external-create-pending: "2000-01-01T00:00:01Z"
    crossplane.io/external-create-succeeded: "2000-01-01T00:00:02Z"
    crossplane.io/external-create-failed: "2000-01-01T00:00:03Z"
    a.io/p: "2000-01-01T00:00:04Z"
    a.io/s: "2000-01-01T00:00:05Z"
    a.io/f: "2000-01-01T00:00:06Z"`

func second(n int) time.Time { return time.Date(2000, 1, 1, 0, 0, n, 0, time.UTC) }

func always(*unstructured.Unstructured) bool { return true }
func never(*unstructured.Unstructured) bool  { return false }

var _ = DescribeTable("a Kind reads",
	func(kind Kind, text string, want history.Object) {
		Expect(kindReader{kind}.Read(objectOf(text), nil /* none of these looks outside the object */)).To(Equal(want))
	},
	EntryDescription("%[2]s"),
	Entry(nil, Kind{}, "metadata: {annotations: {crossplane.io/external-name: x}}", history.Object{IDs: []string{"x"}}),
	Entry(nil, Kind{Annotation: "a.io/id"}, "metadata: {annotations: {a.io/id: x}}", history.Object{IDs: []string{"x"}}),
	Entry(nil, Kind{Field: "status.id"}, "status: {id: 12345678}", history.Object{IDs: []string{"12345678"}}),
	Entry(nil, Kind{IDs: func(*unstructured.Unstructured) []string { return []string{"", "x"} }}, "spec: {}", history.Object{IDs: []string{"x"}}),
	Entry(nil, Kind{}, `status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: Unknown}]}`, history.Object{Ready: true, Unsynced: true}),
	Entry(nil, Kind{}, "spec: {deletionPolicy: Orphan}", history.Object{Orphan: true}),
	Entry(nil, Kind{}, `spec: {deletionPolicy: Orphan, managementPolicies: ["*"]}`, history.Object{Orphan: true}),
	Entry(nil, Kind{}, `spec: {deletionPolicy: Delete, managementPolicies: ["*"]}`, history.Object{}),
	Entry(nil, Kind{}, "spec: {deletionPolicy: Orphan, managementPolicies: [Observe, Update, Delete]}", history.Object{NoCreate: true}),
	Entry(nil, Kind{}, "spec: {managementPolicies: [Observe]}", history.Object{Orphan: true, ObserveOnly: true, NoCreate: true}),
	Entry(nil, Kind{}, "spec: {managementPolicies: []}", history.Object{Orphan: true, ObserveOnly: true, NoCreate: true, Paused: true}),
	Entry(nil, Kind{}, `metadata: {annotations: {crossplane.io/paused: "true"}}`, history.Object{Paused: true}),
	Entry(nil, Kind{}, `metadata: {annotations: {crossplane.io/paused: "false"}}`, history.Object{}),
	Entry(nil, Kind{Paused: always, Halted: always, Refused: always}, "spec: {suspend: true}", history.Object{Paused: true, Halted: true, Refused: true}),
	Entry(nil, Kind{ObserveOnly: never, Orphan: never}, "spec: {managementPolicies: [Observe]}", history.Object{}),
	Entry(nil, Kind{ObserveOnly: always}, "spec: {readOnly: true}", history.Object{Orphan: true, ObserveOnly: true, NoCreate: true}),
	Entry(nil, Kind{Synced: always}, `status: {conditions: [{type: Synced, status: "False"}]}`, history.Object{}),
	Entry(nil, Kind{Synced: never}, "status: {error: denied}", history.Object{Unsynced: true}),
	Entry(nil, Kind{}, bothKindsOfStamp, history.Object{Pending: second(1), Succeeded: second(2), Failed: second(3)}),
	Entry(nil, Kind{Stamps: Stamps{Pending: "a.io/p", Succeeded: "a.io/s", Failed: "a.io/f"}}, bothKindsOfStamp,
		history.Object{Pending: second(4), Succeeded: second(5), Failed: second(6)}),
)

var _ = DescribeTable("a Kind says what it missed",
	func(kind Kind, text string, want types.GomegaMatcher) {
		Expect(kindReader{kind}.Missing(objectOf(text))).To(want)
	},
	EntryDescription("%[2]s"),
	Entry(nil, Kind{Field: "status.Id"}, "status: {id: x}", HavePrefix("status.Id is empty")),
	Entry(nil, Kind{Field: "status.id"}, "status: {id: x, phase: Up}", HavePrefix("it has no Ready condition")),
	Entry(nil, Kind{Field: "status.id"}, `status: {id: x, conditions: [{type: Ready, status: "False"}]}`, BeEmpty()),
	Entry(nil, Kind{Field: "status.id", Ready: func(*unstructured.Unstructured) bool { return false }}, "status: {id: x, phase: Down}", BeEmpty()),
)

func objectOf(text string) *unstructured.Unstructured {
	GinkgoHelper()
	o := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(text), &o.Object)).To(Succeed())
	return o
}
