# Azure's private DNS zones and their links, and what its SDK asks of the sign-in service.
apiVersion: soaksim/rest/v1
hosts: [management.azure.com, login.microsoftonline.com]
basePath: /subscriptions/{subscription}
scopes: [subscription, group, tenant]
authorization: Bearer dummy
ignoredParams: [api-version]
ignoredHeaders: [x-ms-*, x-client-*, client-request-id, return-client-request-id]
errorBody: {error: {code: "{code}", message: "{message}"}}
errorCodes: {NotFound: ResourceNotFound, InUse: CannotDeleteResource}
paging: {by: cursor, param: $skipToken, sizeParam: $top, size: 100, body: {nextLink: "{nextURL}"}}
operations:
  style: azure
  get: GET /resourceGroups/{group}/providers/Microsoft.Network/privateDnsOperationStatuses/{id}

routes:
  - route: GET https://login.microsoftonline.com/{tenant}/v2.0/.well-known/openid-configuration
    reply:
      issuer: "{origin}/{tenant}/v2.0"
      authorization_endpoint: "{origin}/{tenant}/oauth2/v2.0/authorize"
      token_endpoint: "{origin}/{tenant}/oauth2/v2.0/token"
  - route: POST https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token
    reply: {token_type: Bearer, access_token: dummy, expires_in: 3600}

x-resource: &resource
  idField: name
  listEnvelope: value
  serverFields: {id: "{fullID}"}
  stateField: properties.provisioningState
  states: {creating: Creating, ready: Succeeded, deleting: Deleting, failed: Failed}
  tagsField: tags
  immutable: [location]
  normalize: {location: lowercase}
  keepsFailed: true
  polled: [create, update, delete]

collections:
  - <<: *resource
    kind: zone
    put: PUT /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{id}
    get: GET /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{id}
    list: GET /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones
    update: PATCH /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{id}
    delete: DELETE /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{id}
    fullID: /subscriptions/{subscription}/resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{id}
    actions:
      - {route: GET /providers/Microsoft.Network/privateDnsZones, does: list}

  - <<: *resource
    kind: link
    put: PUT /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{zone}/virtualNetworkLinks/{id}
    get: GET /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{zone}/virtualNetworkLinks/{id}
    delete: DELETE /resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{zone}/virtualNetworkLinks/{id}
    fullID: /subscriptions/{subscription}/resourceGroups/{group}/providers/Microsoft.Network/privateDnsZones/{zone}/virtualNetworkLinks/{id}
