package worker

import (
	"reflect"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/history"
)

func TestWorker(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "worker")
}

// eachField gives each field under v a value in turn, and calls visit with its path.
func eachField(v reflect.Value, path string, visit func(path string)) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			eachField(value, path+"."+field.Name, visit)
		}
		return
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	default:
		v.SetInt(1)
	}
	visit(path)
	v.SetZero()
}

// Some events are hashed field by field, so a field that is added to one could be forgotten.
var _ = It("A digest covers every field of a call, a reconcile and a handle, but for those that follow from others", func() {
	h := history.History{Events: []history.Event{{Call: &history.Call{}}, {Reconcile: &history.Reconcile{}}, {Handle: &history.Handle{}}}}
	seen := map[Digest]bool{digestOf(h): true}
	var leftOut []string
	for _, part := range []reflect.Value{reflect.ValueOf(h.Events[0].Call), reflect.ValueOf(h.Events[1].Reconcile), reflect.ValueOf(h.Events[2].Handle)} {
		eachField(part.Elem(), part.Elem().Type().Name(), func(path string) {
			if seen[digestOf(h)] {
				leftOut = append(leftOut, path)
			}
			seen[digestOf(h)] = true
		})
	}
	Expect(leftOut).To(ConsistOf("Call.Rejected", "Call.Behind", "Call.Missed", "Call.BlockedBy"))
})
