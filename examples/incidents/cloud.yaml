# The REST API of the incidents that need pages, operations or soft deletes.
apiVersion: soaksim/rest/v1
hosts: [api.incidents.test]
paging: {by: cursor, param: after, body: {next: "{next}"}}
operations: {style: action, get: "GET /operations/{id}", envelope: operation}
collections:
  - kind: machine
    create: POST /machines
    list: GET /machines
    delete: DELETE /machines/{id}
    envelope: resource
    listEnvelope: machines
    polled: [create]
    keepsFailed: true
  - kind: vault
    create: POST /vaults
    delete: DELETE /vaults/{id}
    envelope: resource
    uniqueNames: true
    softDelete: {retention: 90d, list: GET /deleted-vaults, recover: "POST /deleted-vaults/{id}/recover"}
    listEnvelope: vaults
    filters: [name]
    list: GET /vaults
