// Package clients reaches the cloud's JSON API on behalf of a managed resource.
package clients

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// ErrNotFound is the cloud's 404.
var ErrNotFound = errors.New("not found")

// IsNotFound reports whether err is the cloud's 404.
func IsNotFound(err error) bool { return errors.Is(err, ErrNotFound) }

// A Client is one account's access to the cloud.
type Client struct{ endpoint, token string }

// Do sends in as JSON, and decodes the resource in the reply into out. Either may be nil.
func (c Client) Do(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.endpoint+path, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	switch {
	case response.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%s %s: %w", method, path, ErrNotFound)
	case response.StatusCode >= http.StatusMultipleChoices:
		text, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // The body only adds detail, so a failed read is ignored.
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	case out == nil:
		return nil
	}
	// The API wraps every resource in {"data": ...}.
	envelope := struct {
		Data any `json:"data"`
	}{Data: out}
	return json.NewDecoder(response.Body).Decode(&envelope)
}
