package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// This file is the Terraform provider that upjet wraps. It knows nothing of Kubernetes.

var errNotFound = errors.New("not found")

// A cloudClient has the habits of Terraform providers: a transport of its own, and a lock across each call.
type cloudClient struct {
	mu   sync.Mutex
	http http.Client
}

func newCloudClient() *cloudClient {
	return &cloudClient{http: http.Client{Transport: &http.Transport{}, Timeout: time.Minute}}
}

// A cloudCluster is a cluster as the cloud's API shows it.
type cloudCluster struct {
	ID    string `json:"id,omitempty"`
	Nodes int    `json:"nodes,omitempty"`
	State string `json:"state,omitempty"`
}

// call sends a request about the cluster with this ID, or about a new one if the ID is "".
func (c *cloudClient) call(ctx context.Context, method, id string, fields *cloudCluster) (cloudCluster, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var body bytes.Buffer
	if fields != nil {
		if err := json.NewEncoder(&body).Encode(fields); err != nil {
			return cloudCluster{}, err
		}
	}
	url := "https://api.cumulus.test/v1/clusters"
	if id != "" {
		url += "/" + id
	}
	request, err := http.NewRequestWithContext(ctx, method, url, &body)
	if err != nil {
		return cloudCluster{}, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return cloudCluster{}, err
	}
	defer response.Body.Close()
	var cluster cloudCluster
	switch response.StatusCode {
	case http.StatusOK, http.StatusCreated:
		err = json.NewDecoder(response.Body).Decode(&cluster)
	case http.StatusNoContent:
	case http.StatusNotFound:
		err = errNotFound
	default:
		err = fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	return cluster, err
}

// clusterResource returns the Terraform resource cumulus_cluster.
func clusterResource() *schema.Resource {
	return &schema.Resource{
		Schema:        map[string]*schema.Schema{"nodes": {Type: schema.TypeInt, Required: true}},
		CreateContext: createCluster, ReadContext: readCluster, UpdateContext: updateCluster, DeleteContext: deleteCluster,
	}
}

// createCluster does what Terraform asks of a provider: it notes the ID at once, and then waits until the cluster is ready.
func createCluster(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	client := meta.(*cloudClient)
	cluster, err := client.call(ctx, http.MethodPost, "", &cloudCluster{Nodes: d.Get("nodes").(int)})
	if err != nil {
		return diag.FromErr(err)
	}
	d.SetId(cluster.ID)
	wait := retry.StateChangeConf{
		Pending: []string{"creating"}, Target: []string{"ready"}, Timeout: d.Timeout(schema.TimeoutCreate),
		Refresh: func() (any, string, error) {
			cluster, err := client.call(ctx, http.MethodGet, d.Id(), nil)
			if errors.Is(err, errNotFound) {
				return nil, "", nil
			}
			return cluster, cluster.State, err
		},
	}
	_, err = wait.WaitForStateContext(ctx)
	return diag.FromErr(err)
}

func readCluster(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	cluster, err := meta.(*cloudClient).call(ctx, http.MethodGet, d.Id(), nil)
	switch {
	case errors.Is(err, errNotFound):
		d.SetId("")
		return nil
	case err != nil:
		return diag.FromErr(err)
	}
	return diag.FromErr(d.Set("nodes", cluster.Nodes))
}

func updateCluster(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	_, err := meta.(*cloudClient).call(ctx, http.MethodPatch, d.Id(), &cloudCluster{Nodes: d.Get("nodes").(int)})
	return diag.FromErr(err)
}

func deleteCluster(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	_, err := meta.(*cloudClient).call(ctx, http.MethodDelete, d.Id(), nil)
	if errors.Is(err, errNotFound) {
		return nil
	}
	return diag.FromErr(err)
}
