package controller

import (
	"cmp"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// A hookingManager is the manager as a target's set-up function gets it. A controller can be given a
// logger or a LogConstructor of its own, which would keep the logSink from seeing its reconciles. So this
// manager puts the sink back into each controller that is added to it.
//
// The type of a controller is internal to controller-runtime, and so is reached by reflection. Should
// that ever fail, refuseIfUnseen keeps the run from passing.
type hookingManager struct {
	manager.Manager
	host *Host

	mu          sync.Mutex
	controllers []*hookedController
}

// A hookedController is a controller whose reconciles get a logSink.
type hookedController struct {
	// fields is controller-runtime's struct.
	fields reflect.Value
	// kind is the kind of object that it reconciles. It is set before the manager starts, or stays "".
	kind string
}

// Add implements manager.Manager.
func (m *hookingManager) Add(r manager.Runnable) error {
	if fields := controllerIn(reflect.ValueOf(r)); fields.IsValid() {
		c := &hookedController{fields: fields}
		c.replaceLogConstructor(m.host)
		m.mu.Lock()
		m.controllers = append(m.controllers, c)
		m.mu.Unlock()
	}
	return m.Manager.Add(r)
}

// controllerIn returns the struct of controller-runtime's controller that a runnable is or embeds, or the zero Value.
func controllerIn(runnable reflect.Value) reflect.Value {
	v := concrete(runnable)
	if v.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	if strings.HasSuffix(v.Type().PkgPath(), "controller-runtime/pkg/internal/controller") && v.FieldByName("LogConstructor").CanSet() {
		return v
	}
	for field, value := range v.Fields() {
		if field.Anonymous && field.IsExported() && strings.HasSuffix(field.Name, "Controller") {
			return controllerIn(value)
		}
	}
	return reflect.Value{}
}

// concrete returns what a value holds or points at, through any interfaces and pointers.
func concrete(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}

// replaceLogConstructor makes the controller log to a sink that knows the object of each request. What the
// sink has learnt from the controller's own constructor is kept.
func (c *hookedController) replaceLogConstructor(h *Host) {
	field := c.fields.FieldByName("LogConstructor")
	own := reflect.ValueOf(field.Interface())
	name := textField(c.fields, "Name")
	field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
		sink := logSink{}
		if ours, ok := own.Call(args)[0].Interface().(logr.Logger).GetSink().(*logSink); ok {
			sink = *ours
		}
		sink.host = h
		sink.controller = name
		sink.object.Kind = cmp.Or(sink.object.Kind, c.kind)
		if key, found := keyIn(concrete(args[0])); found {
			sink.object.Namespace, sink.object.Name = key.Namespace, key.Name
			sink.isGuess = args[0].Type() != reflect.TypeFor[*reconcile.Request]()
		}
		return []reflect.Value{reflect.ValueOf(logr.New(&sink))}
	}))
}

// keyIn returns the name of the object that a request seems to be for. A controller may have a type of request
// of its own: a text such as "namespace/name", or a struct that has a name or holds a key.
func keyIn(request reflect.Value) (key types.NamespacedName, found bool) {
	switch {
	case request.Kind() == reflect.String:
		namespace, name, err := toolscache.SplitMetaNamespaceKey(request.String())
		return types.NamespacedName{Namespace: namespace, Name: name}, err == nil && name != ""
	case request.Kind() != reflect.Struct:
		return key, false
	case textField(request, "Name") != "":
		return types.NamespacedName{Namespace: textField(request, "Namespace"), Name: textField(request, "Name")}, true
	}
	for _, field := range request.Fields() {
		if field.Kind() == reflect.Struct {
			if key, found := keyIn(field); found {
				return key, true
			}
		}
	}
	return key, false
}

// textField returns a string field of a struct, or "" if v is no struct or has no such field.
func textField(v reflect.Value, name string) string {
	if field := fieldOf(v, name); field.Kind() == reflect.String {
		return field.String()
	}
	return ""
}

// fieldOf returns what a field of a struct holds or points at, or the zero Value.
func fieldOf(v reflect.Value, name string) reflect.Value {
	if v.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return concrete(v.FieldByName(name))
}

// learnKinds finds out which kind of object each controller reconciles: the one whose watch enqueues the
// object itself. Only the default LogConstructor tells that. Call it before the manager starts the watches.
func (m *hookingManager) learnKinds() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.controllers {
		watches := fieldOf(c.fields, "startWatches")
		if watches.Kind() != reflect.Slice {
			continue
		}
		for _, watch := range watches.Seq2() {
			handler := fieldOf(concrete(watch), "Handler")
			if handler.IsValid() && strings.Contains(handler.Type().Name(), "EnqueueRequestForObject") {
				c.kind = cmp.Or(c.kind, kindOf(fieldOf(concrete(watch), "Type"), m.GetScheme()))
			}
		}
	}
}

// kindOf returns the kind of the sample object that a watch was given, or "".
func kindOf(sample reflect.Value, scheme *runtime.Scheme) string {
	if !sample.IsValid() {
		return ""
	}
	if content := fieldOf(sample, "Object"); content.Kind() == reflect.Map {
		return concrete(content.MapIndex(reflect.ValueOf("kind"))).String()
	}
	if empty, ok := reflect.New(sample.Type()).Interface().(runtime.Object); ok {
		if kinds, _, err := scheme.ObjectKinds(empty); err == nil {
			return kinds[0].Kind
		}
	}
	return textField(sample, "Kind")
}
