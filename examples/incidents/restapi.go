package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
)

// firstPage makes the controller look for its machine in a list, of which it reads only the first page. It waits
// for ever for a machine that is further down. If fixed, it reads every page.
func firstPage(c *controller, fixed bool) {
	c.useAPI("/machines")
	c.exists = func(ctx context.Context, s server) (bool, error) {
		cursor := ""
		for {
			page, err := callAPI(ctx, http.MethodGet, "/machines?after="+url.QueryEscape(cursor), apiResource{})
			found := slices.ContainsFunc(page.Machines, func(m apiResource) bool { return m.ID == s.status("id") })
			if err != nil || found || page.Next == "" || !fixed {
				return found, err
			}
			cursor = page.Next
		}
	}
}

// failedOperation makes the controller poll the operation of its create until that has succeeded, which one that has
// failed never will. If fixed, it then deletes the broken machine and forgets the operation, so that it creates again.
func failedOperation(c *controller, fixed bool) {
	c.useAPI("/machines")
	c.exists = func(ctx context.Context, s server) (bool, error) {
		reply, err := callAPI(ctx, http.MethodGet, "/operations/"+s.status("operation"), apiResource{})
		switch {
		case err != nil || reply.Operation.Status != "error":
			return reply.Operation.Status == "success", err
		case !fixed:
			return false, errors.New("the operation has not succeeded")
		}
		if err := c.remove(ctx, s); err != nil {
			return false, err
		}
		return false, c.storeStatus(ctx, s, "id", "")
	}
}

// softDelete makes the controller keep each server in a vault of its name. A deleted vault keeps that name, so a
// server that is made again never gets one. If fixed, the controller recovers the deleted vault.
func softDelete(c *controller, fixed bool) {
	c.useAPI("/vaults")
	createNew := c.create
	c.create = func(ctx context.Context, s server) error {
		err := createNew(ctx, s)
		if !fixed || fakecloud.CodeOf(err) != fakecloud.SoftDeleted {
			return err
		}
		deleted, listError := callAPI(ctx, http.MethodGet, "/deleted-vaults?name="+url.QueryEscape(s.GetName()), apiResource{})
		if len(deleted.Vaults) == 0 {
			return errors.Join(err, listError)
		}
		reply, err := callAPI(ctx, http.MethodPost, "/deleted-vaults/"+deleted.Vaults[0].ID+"/recover", apiResource{})
		if err != nil {
			return err
		}
		return c.storeReply(ctx, s, "/vaults", reply)
	}
}
