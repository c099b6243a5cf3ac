package controller

import (
	"errors"
	"reflect"

	"github.com/go-logr/logr"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
)

// This file reaches what controller-runtime v0.19 and v0.20, and their client-go, do not have or do not export.
// It names none of that, so that it compiles on every version with no build tag.

// setControllerLogger sets the default logger of controllers. Before v0.21 that is always the manager's.
func setControllerLogger(o *config.Controller, logger logr.Logger) {
	if field := reflect.ValueOf(o).Elem().FieldByName("Logger"); field.IsValid() {
		field.Set(reflect.ValueOf(logger))
	}
}

// wrapInformerConstructor replaces the cache's constructor of informers, which may be nil, with what wrap makes of it.
func wrapInformerConstructor(o *cache.Options, wrap func(informerConstructor) informerConstructor) error {
	options := reflect.ValueOf(o).Elem()
	if field := options.FieldByName("NewInformer"); field.IsValid() {
		field.Set(reflect.ValueOf(wrap(field.Interface().(informerConstructor))))
		return nil
	}
	// In v0.19 the field is an unexported pointer, which a user cannot have set.
	field := pointerTo[*informerConstructor](options.FieldByName("newInformer"))
	if field == nil {
		return errors.New("this version of controller-runtime does not let soaksim order its informers: use v0.19 or later")
	}
	*field = new(wrap(nil))
	return nil
}

// withHandlerOptions returns an informer that also orders the handlers which are added by
// AddEventHandlerWithOptions. client-go has that method since v0.33.
func withHandlerOptions(i *orderedInformer) toolscache.SharedIndexInformer {
	return newOptionsInformer(i, methodOrFallback{i.SharedIndexInformer, fallback{unsupportedOptions{}}}.AddEventHandlerWithOptions)
}

// A methodOrFallback has the informer's own AddEventHandlerWithOptions if there is one, because Go selects the
// method that is embedded least deeply. Otherwise it has that of unsupportedOptions, which nothing calls.
type methodOrFallback struct {
	toolscache.SharedIndexInformer
	fallback
}

type fallback struct{ unsupportedOptions }

type unsupportedOptions struct{}

func (unsupportedOptions) AddEventHandlerWithOptions(toolscache.ResourceEventHandler, struct{}) (registration, error) {
	return nil, errors.ErrUnsupported
}

// An optionsInformer is an orderedInformer with AddEventHandlerWithOptions, whose options have the type O.
type optionsInformer[O any] struct {
	*orderedInformer
	add func(toolscache.ResourceEventHandler, O) (registration, error)
}

func newOptionsInformer[O any](i *orderedInformer, add func(toolscache.ResourceEventHandler, O) (registration, error)) toolscache.SharedIndexInformer {
	// The compiler cannot tell that O, which comes from the interface's own method, fits the interface.
	return any(optionsInformer[O]{i, add}).(toolscache.SharedIndexInformer)
}

func (i optionsInformer[O]) AddEventHandlerWithOptions(h toolscache.ResourceEventHandler, o O) (registration, error) {
	defer i.waitForRegistration()
	return i.add(i.ordered(h), o)
}
