package provider

import (
	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/fakecloud/rest"
)

// cloudAPI describes the JSON API that the provider calls, so that soaksim can serve it from
// its fake cloud.
func cloudAPI() rest.API {
	states := map[fakecloud.State]string{fakecloud.Creating: "BUILDING", fakecloud.Ready: "ACTIVE", fakecloud.Deleting: "DELETING"}
	return rest.API{
		Hosts:         []string{"api.nimbus.test"},
		Authorization: "Bearer dummy",
		Collections: []rest.Collection{{
			Kind:     "network",
			Create:   "POST /v2/networks",
			Get:      "GET /v2/networks/{id}",
			Update:   "PATCH /v2/networks/{id}",
			Delete:   "DELETE /v2/networks/{id}",
			Envelope: "data", StateField: "state", States: states, DriftField: "mtu",
		}, {
			Kind:     "server",
			Create:   "POST /v2/networks/{network}/servers 202",
			Get:      "GET /v2/networks/{network}/servers/{id}",
			Update:   "PATCH /v2/networks/{network}/servers/{id}",
			Delete:   "DELETE /v2/networks/{network}/servers/{id} 202",
			Envelope: "data", StateField: "state", States: states, DriftField: "cores",
			ServerFields: map[string]string{"address": `"{id}.{network}.nimbus.test"`},
		}},
	}
}
