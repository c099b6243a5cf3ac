package rest

import (
	"context"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// separateCalls stands in for a transaction where a description is not strict. Each step is then one of the five
// plain calls, so such a description works on any wrapper of the cloud.
type separateCalls struct {
	// Tx is nil: only the fields that make a description strict lead to its other methods.
	transaction.Tx
	ctx   context.Context
	cloud fakecloud.Cloud
}

func (s separateCalls) CreateWith(r fakecloud.CreateRequest, _ func(*fakecloud.Resource)) (fakecloud.Resource, error) {
	return s.cloud.Create(s.ctx, r)
}

func (s separateCalls) Read(k fakecloud.Key, _ transaction.Showing) (fakecloud.Resource, error) {
	return s.cloud.Get(s.ctx, k)
}

func (s separateCalls) Search(q fakecloud.Query, _ transaction.Showing, matches func(fakecloud.Resource) bool) ([]fakecloud.Resource, error) {
	found, err := s.cloud.List(s.ctx, q)
	return slices.DeleteFunc(found, func(r fakecloud.Resource) bool { return !matches(r) }), err
}

func (s separateCalls) Update(k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	return s.cloud.Update(s.ctx, k, change)
}

func (s separateCalls) Delete(k fakecloud.Key, under ...fakecloud.Key) error {
	return s.cloud.Delete(s.ctx, k, under...)
}
