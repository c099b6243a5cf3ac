# The part of GitLab's API that five of provider-gitlab's controllers use.
apiVersion: soaksim/rest/v1
hosts: [gitlab.example.test]
basePath: /api/v4
ignoredHeaders: [Private-Token]
errorBody: {message: "{status} {message}"}
errors:
  AlreadyExists: {status: 400, body: {message: {path: [has already been taken]}}}

collections:
  - kind: group
    create: POST /groups
    get: GET /groups/{id}
    update: PUT /groups/{id}
    delete: DELETE /groups/{id} 202
    ids: integer
    nameField: path
    uniqueNames: true
    alias: full_path
    updateMode: overwrite
    defaults: {visibility: private}
    serverFields: {full_path: "{self.path}", created_at: "{created}"}

  - kind: project
    create: POST /projects
    get: GET /projects/{id}
    update: PUT /projects/{id}
    delete: DELETE /projects/{id} 202
    ids: integer
    references: {namespace_id: group}
    deletedWithParent: true
    nameField: path
    uniqueWithin: [group]
    alias: path_with_namespace
    updateMode: overwrite
    defaults: {visibility: private}
    serverFields:
      path_with_namespace: "{group.full_path}/{self.path}"
      namespace: {id: "{group}", full_path: "{group.full_path}"}
      created_at: "{created}"
    writeOnly: [namespace_id, push_rule]
    ignoredParams: [full_path, permanently_remove] # The SDK sends both with every delete, though they are empty.
    actions:
      - {route: "GET /projects/{id}/push_rule", field: push_rule}

  - kind: hook
    create: POST /projects/{project}/hooks
    get: GET /projects/{project}/hooks/{id}
    update: PUT /projects/{project}/hooks/{id}
    delete: DELETE /projects/{project}/hooks/{id}
    ids: integer
    deletedWithParent: true
    updateMode: overwrite
    defaults: {push_events: true, enable_ssl_verification: true}
    serverFields: {project_id: "{project}", created_at: "{created}"}
    writeOnly: [token]
    driftField: url

  - kind: deploy-token
    create: POST /projects/{project}/deploy_tokens
    get: GET /projects/{project}/deploy_tokens/{id}
    delete: DELETE /projects/{project}/deploy_tokens/{id}
    ids: integer
    deletedWithParent: true
    defaults: {username: "gitlab+deploy-token-{id}"}
    secretFields: [token]

  - kind: access-token
    create: POST /projects/{project}/access_tokens
    get: GET /projects/{project}/access_tokens/{id}
    delete: DELETE /projects/{project}/access_tokens/{id}
    ids: integer
    deletedWithParent: true
    defaults: {access_level: 40}
    serverFields: {active: true, revoked: false, created_at: "{created}"}
    secretFields: [token]
    softDelete: {visible: true, fields: {active: false, revoked: true}}
    actions:
      - {route: "POST /projects/{project}/access_tokens/{id}/rotate", replaces: true, sets: {expires_at: "{body.expires_at}"}}
