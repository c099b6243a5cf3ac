# The instances of Google Cloud's Memorystore for Redis, which follow Google's standard methods.
apiVersion: soaksim/rest/v1
hosts: [redis.googleapis.com]
basePath: /v1
scopes: [project, location]
ignoredParams: [$alt]
ignoredHeaders: [x-goog-*]
errorBody: {error: {code: "{status}", status: "{code}", message: "{message}"}}
errorCodes: {NotFound: NOT_FOUND, AlreadyExists: ALREADY_EXISTS, Unavailable: UNAVAILABLE}
paging: {by: cursor, param: pageToken, sizeParam: pageSize, size: 100, body: {nextPageToken: "{next}"}}
operations:
  style: google
  get: GET /projects/{project}/locations/{location}/operations/{id}

collections:
  - kind: instance
    create: POST /projects/{project}/locations/{location}/instances 200
    get: GET /projects/{project}/locations/{location}/instances/{id}
    list: GET /projects/{project}/locations/{location}/instances
    update: PATCH /projects/{project}/locations/{location}/instances/{id}
    delete: DELETE /projects/{project}/locations/{location}/instances/{id}
    listEnvelope: instances
    idField: name
    idParam: instanceId
    fullID: projects/{project}/locations/{location}/instances/{id}
    maskParam: updateMask
    serverFields: {name: "{fullID}", createTime: "{created}"}
    stateField: state
    states: {creating: CREATING, ready: READY, deleting: DELETING}
    tagsField: labels
    polled: [create, update, delete]
    typeURL: type.googleapis.com/google.cloud.redis.v1.Instance
