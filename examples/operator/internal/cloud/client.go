// Package cloud is a client of the database host's JSON API.
package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// The answers that callers tell apart.
var (
	// ErrNotFound is also the answer about a database that is too new to be seen.
	ErrNotFound = errors.New("no such database")
	// ErrKeySpent is the answer to a create whose idempotency key made a database that has since
	// been deleted.
	ErrKeySpent = errors.New("the database made under this key is gone")
)

// StateReady is the state of a database that takes connections.
const StateReady = "ready"

// A Database is a database as the API shows it.
type Database struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"name,omitempty"`
	Engine     string `json:"engine,omitempty"`
	BackupDays int32  `json:"backupDays,omitempty"`
	State      string `json:"state,omitempty"`
	Endpoint   string `json:"endpoint,omitempty"`
}

// A Client calls the API.
type Client struct {
	URL  string
	HTTP *http.Client
}

// New returns a client of the API at baseURL.
func New(baseURL string) *Client {
	return &Client{URL: baseURL, HTTP: &http.Client{Timeout: 10 * time.Second}}
}

// Create makes a database. A repeat under the same key returns the first one.
func (c *Client) Create(ctx context.Context, key, name, engine string) (Database, error) {
	return c.do(ctx, http.MethodPost, "", key, &Database{Name: name, Engine: engine})
}

// Get reads a database.
func (c *Client) Get(ctx context.Context, id string) (Database, error) {
	return c.do(ctx, http.MethodGet, "/"+url.PathEscape(id), "", nil)
}

// SetBackupDays changes for how long backups are kept.
func (c *Client) SetBackupDays(ctx context.Context, id string, days int32) (Database, error) {
	return c.do(ctx, http.MethodPatch, "/"+url.PathEscape(id), "", &Database{BackupDays: days})
}

// Delete deletes a database.
func (c *Client) Delete(ctx context.Context, id string) error {
	_, err := c.do(ctx, http.MethodDelete, "/"+url.PathEscape(id), "", nil)
	return err
}

// do sends one request to a path under /v1/databases. The idempotency key may be empty, and
// body may be nil.
func (c *Client) do(ctx context.Context, method, path, key string, body *Database) (Database, error) {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return Database{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+"/v1/databases"+path, &payload)
	if err != nil {
		return Database{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Database{}, err
	}
	defer response.Body.Close()
	return decodeResponse(response)
}

// decodeResponse returns the database in a reply, if it has one, or the error that its status
// means.
func decodeResponse(response *http.Response) (db Database, err error) {
	switch response.StatusCode {
	case http.StatusOK, http.StatusCreated:
		err = json.NewDecoder(response.Body).Decode(&db)
	case http.StatusNoContent:
	case http.StatusNotFound:
		err = ErrNotFound
	case http.StatusGone:
		err = ErrKeySpent
	default:
		text, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // The body only adds detail, so a failed read is ignored.
		err = fmt.Errorf("the cloud answered %s: %s", response.Status, text)
	}
	return db, err
}
