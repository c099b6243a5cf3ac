package aws

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
)

// ask has the kit carry out one of its routes as a part of the call, and returns what that shows.
func (c *call) ask(tx transaction.Tx, route, id string, body jsonvalue.Object) (jsonvalue.Object, error) {
	method, path, _ := strings.Cut(route, " ")
	path = strings.NewReplacer("{region}", c.region, "{id}", url.PathEscape(id)).Replace(path)
	request, err := http.NewRequestWithContext(c.request.Context(), method, path, strings.NewReader(jsonvalue.Encode(body)))
	if err != nil {
		return nil, c.refuse("%v", err)
	}
	request.Header = c.request.Header.Clone()
	request.Header.Set(tokenHeader, c.token)
	cloud := &insideCall{tx: tx}
	response, err := c.service.kit.Serve(cloud, request)
	if e, isOurs := errors.AsType[*fakecloud.Error](err); isOurs {
		// The kit's own path would mean nothing to a user, and all parameters reach it in a body.
		return nil, c.refuse("%s", strings.NewReplacer(method+" "+request.URL.Path+": ", "", "the body's field", "the parameter").Replace(e.Detail))
	} else if err != nil || cloud.err != nil {
		return nil, errors.Join(err, cloud.err)
	}
	data, _ := io.ReadAll(response.Body) // It is in memory.
	value, _ := jsonvalue.Decode(string(data))
	shown, _ := value.(jsonvalue.Object)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, rejected("%s", strings.TrimPrefix(jsonvalue.Text(shown["message"]), string(fakecloud.Rejected)+": "))
	}
	return shown, nil
}

// read returns a resource of the request's region, as gets show it.
func (c *call) read(tx transaction.Tx, k fakecloud.Key) (jsonvalue.Object, error) {
	return c.ask(tx, c.service.kitRoute(c.service.resourceOf(k.Kind), http.MethodPost, readStep, true), k.ID, nil)
}

// readTruth is read with no lag. It also finds a tombstone that gets would show.
func (c *call) readTruth(tx transaction.Tx, k fakecloud.Key) (jsonvalue.Object, error) {
	return c.read(withoutLag{tx}, k)
}

// An insideCall is the cloud that the kit is given. It runs the kit's transaction as a part of one that is under way.
type insideCall struct {
	// Cloud is nil, since a strict description makes no other call.
	fakecloud.Cloud
	tx transaction.Tx
	// err is what the kit's transaction has failed with.
	err error
}

func (i *insideCall) Transact(_ context.Context, intent transaction.Intent, serve func(transaction.Tx) error) error {
	intent.Resolve(i.tx)
	i.err = serve(i.tx)
	return i.err
}

// withoutLag is a transaction whose gets see the truth.
type withoutLag struct{ transaction.Tx }

func (t withoutLag) Read(k fakecloud.Key, show transaction.Showing) (fakecloud.Resource, error) {
	if r, exists := t.Peek(k); exists {
		return r, nil
	}
	for _, r := range t.Tombstones(k.Kind) {
		if r.Key == k && show != transaction.Existing {
			return r, nil
		}
	}
	return fakecloud.Resource{}, notFound(k)
}
