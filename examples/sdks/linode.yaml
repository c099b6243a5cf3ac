# Made by `soaksim describe`. Review each guess, and then add what no specification says: which names are unique,
# which deletes cascade, and which fields refer to other resources. The format is in soaksim's docs/rest.md.
apiVersion: soaksim/rest/v1
hosts: [api.linode.com]
basePath: /*
selectors: [{fields: ["*"], header: X-Filter, match: json}]  # guess: by its name, this header filters every list
errorBody: {errors: [{reason: "{message}"}]}  # guess: by the names of its properties
paging:
  by: number
  param: page
  sizeParam: page_size
  size: 100
  maxSize: 500
  body: {page: "{page}", pages: "{pages}", results: "{total}"}  # guess: by the names of its properties

collections:
  - kind: entity-transfer
    create: POST /account/entity-transfers 200
    get: GET /account/entity-transfers/{id}
    list: GET /account/entity-transfers
    delete: DELETE /account/entity-transfers/{id} 200
    listEnvelope: data
    idField: token
    ids: uuid
    stateField: status
    states: {creating: pending, deleting: completed, failed: failed, ready: completed}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: oauth-client
    create: POST /account/oauth-clients 200
    get: GET /account/oauth-clients/{id}
    list: GET /account/oauth-clients
    update: PUT /account/oauth-clients/{id}
    delete: DELETE /account/oauth-clients/{id} 200
    listEnvelope: data
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: active, deleting: active, ready: active}  # guess: no specification says which state means ready
    defaults: {public: false}
    secretFields: [secret]  # guess: by their names, only the create returns these

  - kind: payment-method
    create: POST /account/payment-methods 200
    get: GET /account/payment-methods/{id}
    list: GET /account/payment-methods
    delete: DELETE /account/payment-methods/{id} 200
    listEnvelope: data
    ids: integer
    serverFields: {created: "{created.local}"}  # guess: by their names, or else empty

  - kind: service-transfer
    create: POST /account/service-transfers 200
    get: GET /account/service-transfers/{id}
    list: GET /account/service-transfers
    delete: DELETE /account/service-transfers/{id} 200
    listEnvelope: data
    idField: token
    ids: uuid
    stateField: status
    states: {creating: pending, deleting: completed, failed: failed, ready: completed}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: user
    create: POST /account/users 200
    get: GET /account/users/{id}
    list: GET /account/users
    update: PUT /account/users/{id}
    delete: DELETE /account/users/{id} 200
    listEnvelope: data
    idField: username
    nameField: username
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    writeOnly: [grants]
    actions:
      - {route: "GET /account/users/{id}/grants", field: grants}  # guess: by its name and its body
      - {route: "PUT /account/users/{id}/grants", field: grants}  # guess: by its name and its body

  - kind: mysql-instance
    create: POST /databases/mysql/instances 200
    get: GET /databases/mysql/instances/{id}
    list: GET /databases/mysql/instances
    update: PUT /databases/mysql/instances/{id}
    delete: DELETE /databases/mysql/instances/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: provisioning, deleting: active, failed: failed, ready: active}  # guess: no specification says which state means ready
    defaults: {cluster_size: 1, encrypted: false, ssl_connection: true}
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: mysql-instance-backup
    create: POST /databases/mysql/instances/{mysql-instance}/backups 200
    get: GET /databases/mysql/instances/{mysql-instance}/backups/{id}
    list: GET /databases/mysql/instances/{mysql-instance}/backups
    delete: DELETE /databases/mysql/instances/{mysql-instance}/backups/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    serverFields: {created: "{created.local}"}  # guess: by their names, or else empty
    writeOnly: [target]

  - kind: postgresql-instance
    create: POST /databases/postgresql/instances 200
    get: GET /databases/postgresql/instances/{id}
    list: GET /databases/postgresql/instances
    update: PUT /databases/postgresql/instances/{id}
    delete: DELETE /databases/postgresql/instances/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: provisioning, deleting: active, failed: failed, ready: active}  # guess: no specification says which state means ready
    defaults: {cluster_size: 1, encrypted: false, replication_commit_type: local, ssl_connection: true}
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: postgresql-instance-backup
    create: POST /databases/postgresql/instances/{postgresql-instance}/backups 200
    get: GET /databases/postgresql/instances/{postgresql-instance}/backups/{id}
    list: GET /databases/postgresql/instances/{postgresql-instance}/backups
    delete: DELETE /databases/postgresql/instances/{postgresql-instance}/backups/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    serverFields: {created: "{created.local}"}  # guess: by their names, or else empty
    writeOnly: [target]

  - kind: domain
    create: POST /domains 200
    get: GET /domains/{id}
    list: GET /domains
    update: PUT /domains/{id}
    delete: DELETE /domains/{id} 200
    listEnvelope: data
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    defaults: {expire_sec: 0, refresh_sec: 0, retry_sec: 0, status: active, ttl_sec: 0}

  - kind: record
    create: POST /domains/{domain}/records 200
    get: GET /domains/{domain}/records/{id}
    list: GET /domains/{domain}/records
    update: PUT /domains/{domain}/records/{id}
    delete: DELETE /domains/{domain}/records/{id} 200
    listEnvelope: data
    ids: integer
    deletedWithParent: true  # changed: in the place of uniqueWithin, since only the name of a CNAME is unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: image
    create: POST /images 200
    get: GET /images/{id}
    list: GET /images
    update: PUT /images/{id}
    delete: DELETE /images/{id} 200
    listEnvelope: data
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: creating, deleting: available, ready: available}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [cloud_init, disk_id]
    actions:
      - {route: "POST /images/{id}/regions", sets: {regions: "{body.regions}"}}  # guess: by its name and its body

  - kind: linode-instance
    create: POST /linode/instances 200
    get: GET /linode/instances/{id}
    list: GET /linode/instances
    update: PUT /linode/instances/{id}
    delete: DELETE /linode/instances/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: provisioning, deleting: deleting, ready: running}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [authorized_keys, authorized_users, backup_id, backups_enabled, booted, firewall_id, interfaces, metadata, private_ip, root_pass, stackscript_data, stackscript_id, swap_size]
    actions:
      - {route: "POST /linode/instances/{id}/migrate", sets: {placement_group: "{body.placement_group}", region: "{body.region}", type: "{body.type}"}}  # guess: by its name and its body
      - {route: "POST /linode/instances/{id}/resize", sets: {type: "{body.type}"}}  # guess: by its name and its body

  - kind: instance-config
    create: POST /linode/instances/{linode-instance}/configs 200
    get: GET /linode/instances/{linode-instance}/configs/{id}
    list: GET /linode/instances/{linode-instance}/configs
    update: PUT /linode/instances/{linode-instance}/configs/{id}
    delete: DELETE /linode/instances/{linode-instance}/configs/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    defaults: {kernel: "linode/latest-64bit"}

  - kind: interface
    create: POST /linode/instances/{linode-instance}/configs/{instance-config}/interfaces 200
    get: GET /linode/instances/{linode-instance}/configs/{instance-config}/interfaces/{id}
    list: GET /linode/instances/{linode-instance}/configs/{instance-config}/interfaces
    update: PUT /linode/instances/{linode-instance}/configs/{instance-config}/interfaces/{id}
    delete: DELETE /linode/instances/{linode-instance}/configs/{instance-config}/interfaces/{id} 200
    ids: integer
    nameField: label
    uniqueWithin: [linode-instance, instance-config]  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    paging: {by: none}

  - kind: disk
    create: POST /linode/instances/{linode-instance}/disks 200
    get: GET /linode/instances/{linode-instance}/disks/{id}
    list: GET /linode/instances/{linode-instance}/disks
    update: PUT /linode/instances/{linode-instance}/disks/{id}
    delete: DELETE /linode/instances/{linode-instance}/disks/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: ready, deleting: deleting, ready: ready}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [authorized_keys, authorized_users, image, root_pass, stackscript_data, stackscript_id]
    actions:
      - {route: "POST /linode/instances/{linode-instance}/disks/{id}/resize", sets: {size: "{body.size}"}}  # guess: by its name and its body

  - kind: ip
    create: POST /linode/instances/{linode-instance}/ips 200
    get: GET /linode/instances/{linode-instance}/ips/{id}
    update: PUT /linode/instances/{linode-instance}/ips/{id}
    delete: DELETE /linode/instances/{linode-instance}/ips/{id} 200
    idField: address
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out

  - kind: stackscript
    create: POST /linode/stackscripts 200
    get: GET /linode/stackscripts/{id}
    list: GET /linode/stackscripts
    update: PUT /linode/stackscripts/{id}
    delete: DELETE /linode/stackscripts/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: cluster
    create: POST /lke/clusters 200
    get: GET /lke/clusters/{id}
    list: GET /lke/clusters
    update: PUT /lke/clusters/{id}
    delete: DELETE /lke/clusters/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # changed: the client reads no time zone
    writeOnly: [node_pools, control_plane_acl]
    actions:
      - {route: "DELETE /lke/clusters/{id}/control_plane_acl 200", field: control_plane_acl}  # guess: by its name and its body
      - {route: "GET /lke/clusters/{id}/control_plane_acl", field: control_plane_acl}  # guess: by its name and its body
      - {route: "PUT /lke/clusters/{id}/control_plane_acl", field: control_plane_acl}  # guess: by its name and its body

  - kind: pool
    create: POST /lke/clusters/{cluster}/pools 200
    get: GET /lke/clusters/{cluster}/pools/{id}
    list: GET /lke/clusters/{cluster}/pools
    update: PUT /lke/clusters/{cluster}/pools/{id}
    delete: DELETE /lke/clusters/{cluster}/pools/{id} 200
    listEnvelope: data
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out

  - kind: client
    create: POST /longview/clients 200
    get: GET /longview/clients/{id}
    list: GET /longview/clients
    update: PUT /longview/clients/{id}
    delete: DELETE /longview/clients/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    secretFields: [api_key]  # guess: by their names, only the create returns these

  - kind: contact
    create: POST /managed/contacts 200
    get: GET /managed/contacts/{id}
    list: GET /managed/contacts
    update: PUT /managed/contacts/{id}
    delete: DELETE /managed/contacts/{id} 200
    listEnvelope: data
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: service
    create: POST /managed/services 200
    get: GET /managed/services/{id}
    list: GET /managed/services
    update: PUT /managed/services/{id}
    delete: DELETE /managed/services/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: pending, deleting: ok, ready: ok}  # guess: no specification says which state means ready
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: firewall
    create: POST /networking/firewalls 200
    get: GET /networking/firewalls/{id}
    list: GET /networking/firewalls
    update: PUT /networking/firewalls/{id}
    delete: DELETE /networking/firewalls/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    defaults: {status: enabled}
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [devices]
    actions:
      - {route: "GET /networking/firewalls/{id}/rules", field: rules}  # guess: by its name and its body
      - {route: "PUT /networking/firewalls/{id}/rules", field: rules}  # guess: by its name and its body

  - kind: device
    create: POST /networking/firewalls/{firewall}/devices 200
    get: GET /networking/firewalls/{firewall}/devices/{id}
    list: GET /networking/firewalls/{firewall}/devices
    delete: DELETE /networking/firewalls/{firewall}/devices/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [label, type, url]

  - kind: range
    create: POST /networking/ipv6/ranges 200
    get: GET /networking/ipv6/ranges/{id}
    list: GET /networking/ipv6/ranges
    delete: DELETE /networking/ipv6/ranges/{id} 200
    listEnvelope: data
    idField: range
    writeOnly: [linode_id, prefix_length, route_target]

  - kind: nodebalancer
    create: POST /nodebalancers 200
    get: GET /nodebalancers/{id}
    list: GET /nodebalancers
    update: PUT /nodebalancers/{id}
    delete: DELETE /nodebalancers/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [configs, firewall_id]

  - kind: nodebalancer-config
    create: POST /nodebalancers/{nodebalancer}/configs 200
    get: GET /nodebalancers/{nodebalancer}/configs/{id}
    list: GET /nodebalancers/{nodebalancer}/configs
    update: PUT /nodebalancers/{nodebalancer}/configs/{id}
    delete: DELETE /nodebalancers/{nodebalancer}/configs/{id} 200
    listEnvelope: data
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    defaults: {algorithm: roundrobin, check: none, check_attempts: 3, check_interval: 31, check_passive: true, check_timeout: 30, cipher_suite: recommended, port: 80, protocol: http, proxy_protocol: none, stickiness: none}
    serverFields: {nodebalancer_id: "{nodebalancer}"}  # guess: by their names, or else empty

  - kind: node
    create: POST /nodebalancers/{nodebalancer}/configs/{nodebalancer-config}/nodes 200
    get: GET /nodebalancers/{nodebalancer}/configs/{nodebalancer-config}/nodes/{id}
    list: GET /nodebalancers/{nodebalancer}/configs/{nodebalancer-config}/nodes
    update: PUT /nodebalancers/{nodebalancer}/configs/{nodebalancer-config}/nodes/{id}
    delete: DELETE /nodebalancers/{nodebalancer}/configs/{nodebalancer-config}/nodes/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: unknown, deleting: unknown, ready: unknown}  # guess: no specification says which state means ready
    serverFields: {config_id: "{nodebalancer-config}", nodebalancer_id: "{nodebalancer}"}  # guess: by their names, or else empty

  - kind: key
    create: POST /object-storage/keys 200
    get: GET /object-storage/keys/{id}
    list: GET /object-storage/keys
    update: PUT /object-storage/keys/{id}
    delete: DELETE /object-storage/keys/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    shownAs: {regions: {id: "{value}"}}  # guess: sent as a plain value, and shown as an object
    secretFields: [secret_key]  # guess: by their names, only the create returns these

  - kind: group
    create: POST /placement/groups 200
    get: GET /placement/groups/{id}
    list: GET /placement/groups
    update: PUT /placement/groups/{id}
    delete: DELETE /placement/groups/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out

  - kind: sshkey
    create: POST /profile/sshkeys 200
    get: GET /profile/sshkeys/{id}
    list: GET /profile/sshkeys
    update: PUT /profile/sshkeys/{id}
    delete: DELETE /profile/sshkeys/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}"}  # guess: by their names, or else empty

  - kind: token
    create: POST /profile/tokens 200
    get: GET /profile/tokens/{id}
    list: GET /profile/tokens
    update: PUT /profile/tokens/{id}
    delete: DELETE /profile/tokens/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}"}  # guess: by their names, or else empty
    secretFields: [token]  # guess: by their names, only the create returns these

  - kind: volume
    create: POST /volumes 200
    get: GET /volumes/{id}
    list: GET /volumes
    update: PUT /volumes/{id}
    delete: DELETE /volumes/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: creating, deleting: active, ready: active}  # guess: no specification says which state means ready
    defaults: {encryption: disabled, size: 20}
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty
    writeOnly: [config_id]
    actions:
      - {route: "POST /volumes/{id}/attach", sets: {linode_id: "{body.linode_id}"}}  # guess: by its name and its body
      - {route: "POST /volumes/{id}/resize", sets: {size: "{body.size}"}}  # guess: by its name and its body

  - kind: vpc
    create: POST /vpcs 200
    get: GET /vpcs/{id}
    list: GET /vpcs
    update: PUT /vpcs/{id}
    delete: DELETE /vpcs/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueNames: true  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    defaults: {description: ""}
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

  - kind: subnet
    create: POST /vpcs/{vpc}/subnets 200
    get: GET /vpcs/{vpc}/subnets/{id}
    list: GET /vpcs/{vpc}/subnets
    update: PUT /vpcs/{vpc}/subnets/{id}
    delete: DELETE /vpcs/{vpc}/subnets/{id} 200
    listEnvelope: data
    ids: integer
    nameField: label
    uniqueWithin: [vpc]  # guess: the specification calls label unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    serverFields: {created: "{created.local}", updated: "{updated.local}"}  # guess: by their names, or else empty

# Left out. A request for any of these leaves a run undecided, and is named.
#
# Because it belongs to no collection that can be created, read and deleted:
#   GET /{apiVersion}/account
#   PUT /{apiVersion}/account
#   GET /{apiVersion}/account/agreements
#   POST /{apiVersion}/account/agreements
#   POST /{apiVersion}/account/cancel
#   POST /{apiVersion}/account/child-accounts/{euuid}/token
#   POST /{apiVersion}/account/credit-card
#   POST /{apiVersion}/account/events/{eventId}/read
#   POST /{apiVersion}/account/events/{eventId}/seen
#   GET /{apiVersion}/account/invoices/{invoiceId}/items
#   GET /{apiVersion}/account/maintenance
#   GET /{apiVersion}/account/notifications
#   POST /{apiVersion}/account/payments/paypal
#   POST /{apiVersion}/account/payments/paypal/execute
#   POST /{apiVersion}/account/promo-codes
#   GET /{apiVersion}/account/settings
#   PUT /{apiVersion}/account/settings
#   POST /{apiVersion}/account/settings/managed-enable
#   GET /{apiVersion}/account/transfer
#   GET /{apiVersion}/databases/instances
#   POST /{apiVersion}/domains/import
#   POST /{apiVersion}/images/upload
#   POST /{apiVersion}/linode/instances/{linodeId}/backups/{backupId}/restore
#   POST /{apiVersion}/lke/clusters/{clusterId}/nodes/{nodeId}/recycle
#   GET /{apiVersion}/lke/types
#   GET /{apiVersion}/longview/plan
#   PUT /{apiVersion}/longview/plan
#   GET /{apiVersion}/longview/types
#   GET /{apiVersion}/managed/credentials/sshkey
#   POST /{apiVersion}/managed/credentials/{credentialId}/revoke
#   POST /{apiVersion}/managed/credentials/{credentialId}/update
#   GET /{apiVersion}/managed/stats
#   GET /{apiVersion}/network-transfer/prices
#   POST /{apiVersion}/networking/ips/assign
#   POST /{apiVersion}/networking/ips/share
#   POST /{apiVersion}/networking/ipv4/assign
#   POST /{apiVersion}/networking/ipv4/share
#   GET /{apiVersion}/networking/ipv6/pools
#   GET /{apiVersion}/networking/vlans
#   GET /{apiVersion}/nodebalancers/types
#   POST /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/access
#   PUT /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/access
#   GET /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/object-acl
#   PUT /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/object-acl
#   GET /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/object-list
#   POST /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/object-url
#   DELETE /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/ssl
#   GET /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/ssl
#   POST /{apiVersion}/object-storage/buckets/{regionId}/{bucket}/ssl
#   POST /{apiVersion}/object-storage/cancel
#   GET /{apiVersion}/object-storage/transfer
#   GET /{apiVersion}/object-storage/types
#   GET /{apiVersion}/profile
#   PUT /{apiVersion}/profile
#   GET /{apiVersion}/profile/grants
#   DELETE /{apiVersion}/profile/phone-number
#   POST /{apiVersion}/profile/phone-number
#   POST /{apiVersion}/profile/phone-number/verify
#   GET /{apiVersion}/profile/preferences
#   PUT /{apiVersion}/profile/preferences
#   GET /{apiVersion}/profile/security-questions
#   POST /{apiVersion}/profile/security-questions
#   POST /{apiVersion}/profile/tfa-disable
#   POST /{apiVersion}/profile/tfa-enable
#   POST /{apiVersion}/profile/tfa-enable-confirm
#   GET /{apiVersion}/regions/availability
#   GET /{apiVersion}/regions/{regionId}/availability
#   POST /{apiVersion}/support/tickets/{ticketId}/attachments
#   POST /{apiVersion}/support/tickets/{ticketId}/close
#   GET /{apiVersion}/support/tickets/{ticketId}/replies
#   POST /{apiVersion}/support/tickets/{ticketId}/replies
#   GET /{apiVersion}/volumes/types
#   GET /{apiVersion}/vpcs/ips
#
# Because its reply holds no list of the resources:
#   GET /{apiVersion}/linode/instances/{linodeId}/ips
#
# Because no DELETE removes such a resource:
#   GET /{apiVersion}/account/betas
#   POST /{apiVersion}/account/betas
#   GET /{apiVersion}/account/betas/{betaId}
#   GET /{apiVersion}/account/payments
#   POST /{apiVersion}/account/payments
#   GET /{apiVersion}/account/payments/{paymentId}
#   GET /{apiVersion}/linode/instances/{linodeId}/backups/{backupId}
#   GET /{apiVersion}/managed/credentials
#   POST /{apiVersion}/managed/credentials
#   GET /{apiVersion}/managed/credentials/{credentialId}
#   PUT /{apiVersion}/managed/credentials/{credentialId}
#   GET /{apiVersion}/networking/ips
#   POST /{apiVersion}/networking/ips
#   GET /{apiVersion}/networking/ips/{address}
#   PUT /{apiVersion}/networking/ips/{address}
#   GET /{apiVersion}/object-storage/buckets
#   POST /{apiVersion}/object-storage/buckets
#   GET /{apiVersion}/support/tickets
#   POST /{apiVersion}/support/tickets
#   GET /{apiVersion}/support/tickets/{ticketId}
#
# Because no property of what its GET shows looks like an ID:
#   GET /{apiVersion}/tags
#   POST /{apiVersion}/tags
#   DELETE /{apiVersion}/tags/{tagLabel}
#   GET /{apiVersion}/tags/{tagLabel}
#
# Because nothing creates such a resource, by a POST of its collection or a PUT:
#   GET /{apiVersion}/account/availability
#   GET /{apiVersion}/account/availability/{id}
#   GET /{apiVersion}/account/child-accounts
#   GET /{apiVersion}/account/child-accounts/{euuid}
#   GET /{apiVersion}/account/events
#   GET /{apiVersion}/account/events/{eventId}
#   GET /{apiVersion}/account/invoices
#   GET /{apiVersion}/account/invoices/{invoiceId}
#   GET /{apiVersion}/account/logins
#   GET /{apiVersion}/account/logins/{loginId}
#   GET /{apiVersion}/betas
#   GET /{apiVersion}/betas/{betaId}
#   GET /{apiVersion}/databases/engines
#   GET /{apiVersion}/databases/engines/{engineId}
#   GET /{apiVersion}/databases/types
#   GET /{apiVersion}/databases/types/{typeId}
#   GET /{apiVersion}/linode/instances/{linodeId}/stats/{year}/{month}
#   GET /{apiVersion}/linode/instances/{linodeId}/transfer/{year}/{month}
#   GET /{apiVersion}/linode/kernels
#   GET /{apiVersion}/linode/kernels/{kernelId}
#   GET /{apiVersion}/linode/types
#   GET /{apiVersion}/linode/types/{typeId}
#   DELETE /{apiVersion}/lke/clusters/{clusterId}/nodes/{nodeId}
#   GET /{apiVersion}/lke/clusters/{clusterId}/nodes/{nodeId}
#   GET /{apiVersion}/lke/versions
#   GET /{apiVersion}/lke/versions/{version}
#   GET /{apiVersion}/longview/subscriptions
#   GET /{apiVersion}/longview/subscriptions/{subscriptionId}
#   GET /{apiVersion}/managed/issues
#   GET /{apiVersion}/managed/issues/{issueId}
#   GET /{apiVersion}/managed/linode-settings
#   GET /{apiVersion}/managed/linode-settings/{linodeId}
#   PUT /{apiVersion}/managed/linode-settings/{linodeId}
#   GET /{apiVersion}/networking/firewalls/{firewallId}/history/rules/{version}
#   GET /{apiVersion}/object-storage/buckets/{regionId}
#   DELETE /{apiVersion}/object-storage/buckets/{regionId}/{bucket}
#   GET /{apiVersion}/object-storage/buckets/{regionId}/{bucket}
#   GET /{apiVersion}/object-storage/clusters
#   GET /{apiVersion}/object-storage/clusters/{clusterId}
#   GET /{apiVersion}/profile/apps
#   DELETE /{apiVersion}/profile/apps/{appId}
#   GET /{apiVersion}/profile/apps/{appId}
#   GET /{apiVersion}/profile/devices
#   DELETE /{apiVersion}/profile/devices/{deviceId}
#   GET /{apiVersion}/profile/devices/{deviceId}
#   GET /{apiVersion}/profile/logins
#   GET /{apiVersion}/profile/logins/{loginId}
#   GET /{apiVersion}/regions
#   GET /{apiVersion}/regions/{regionId}
#
# Because the specification does not say what it shows or changes: write an action, or a handler:
#   POST /{apiVersion}/account/entity-transfers/{token}/accept
#   POST /{apiVersion}/account/oauth-clients/{clientId}/reset-secret
#   GET /{apiVersion}/account/oauth-clients/{clientId}/thumbnail
#   PUT /{apiVersion}/account/oauth-clients/{clientId}/thumbnail
#   POST /{apiVersion}/account/payment-methods/{paymentMethodId}/make-default
#   POST /{apiVersion}/account/service-transfers/{token}/accept
#   POST /{apiVersion}/databases/mysql/instances/{instanceId}/backups/{backupId}/restore
#   GET /{apiVersion}/databases/mysql/instances/{instanceId}/credentials
#   POST /{apiVersion}/databases/mysql/instances/{instanceId}/credentials/reset
#   POST /{apiVersion}/databases/mysql/instances/{instanceId}/patch
#   GET /{apiVersion}/databases/mysql/instances/{instanceId}/ssl
#   POST /{apiVersion}/databases/postgresql/instances/{instanceId}/backups/{backupId}/restore
#   GET /{apiVersion}/databases/postgresql/instances/{instanceId}/credentials
#   POST /{apiVersion}/databases/postgresql/instances/{instanceId}/credentials/reset
#   POST /{apiVersion}/databases/postgresql/instances/{instanceId}/patch
#   GET /{apiVersion}/databases/postgresql/instances/{instanceId}/ssl
#   POST /{apiVersion}/domains/{domainId}/clone
#   GET /{apiVersion}/domains/{domainId}/zone-file
#   GET /{apiVersion}/linode/instances/{linodeId}/backups
#   POST /{apiVersion}/linode/instances/{linodeId}/backups
#   POST /{apiVersion}/linode/instances/{linodeId}/backups/cancel
#   POST /{apiVersion}/linode/instances/{linodeId}/backups/enable
#   POST /{apiVersion}/linode/instances/{linodeId}/boot
#   POST /{apiVersion}/linode/instances/{linodeId}/clone
#   POST /{apiVersion}/linode/instances/{linodeId}/configs/{configId}/interfaces/order
#   POST /{apiVersion}/linode/instances/{linodeId}/disks/{diskId}/clone
#   POST /{apiVersion}/linode/instances/{linodeId}/disks/{diskId}/password
#   GET /{apiVersion}/linode/instances/{linodeId}/firewalls
#   POST /{apiVersion}/linode/instances/{linodeId}/firewalls/apply
#   POST /{apiVersion}/linode/instances/{linodeId}/mutate
#   GET /{apiVersion}/linode/instances/{linodeId}/nodebalancers
#   POST /{apiVersion}/linode/instances/{linodeId}/password
#   POST /{apiVersion}/linode/instances/{linodeId}/reboot
#   POST /{apiVersion}/linode/instances/{linodeId}/rebuild
#   POST /{apiVersion}/linode/instances/{linodeId}/rescue
#   POST /{apiVersion}/linode/instances/{linodeId}/shutdown
#   GET /{apiVersion}/linode/instances/{linodeId}/stats
#   GET /{apiVersion}/linode/instances/{linodeId}/transfer
#   GET /{apiVersion}/linode/instances/{linodeId}/volumes
#   GET /{apiVersion}/lke/clusters/{clusterId}/api-endpoints
#   GET /{apiVersion}/lke/clusters/{clusterId}/dashboard
#   DELETE /{apiVersion}/lke/clusters/{clusterId}/kubeconfig
#   GET /{apiVersion}/lke/clusters/{clusterId}/kubeconfig
#   POST /{apiVersion}/lke/clusters/{clusterId}/pools/{poolId}/recycle
#   POST /{apiVersion}/lke/clusters/{clusterId}/recycle
#   POST /{apiVersion}/lke/clusters/{clusterId}/regenerate
#   DELETE /{apiVersion}/lke/clusters/{clusterId}/servicetoken
#   POST /{apiVersion}/managed/services/{serviceId}/disable
#   POST /{apiVersion}/managed/services/{serviceId}/enable
#   GET /{apiVersion}/networking/firewalls/{firewallId}/history
#   POST /{apiVersion}/nodebalancers/{nodeBalancerId}/configs/{configId}/rebuild
#   GET /{apiVersion}/nodebalancers/{nodeBalancerId}/firewalls
#   GET /{apiVersion}/nodebalancers/{nodeBalancerId}/stats
#   POST /{apiVersion}/placement/groups/{groupId}/assign
#   POST /{apiVersion}/placement/groups/{groupId}/unassign
#   POST /{apiVersion}/volumes/{volumeId}/clone
#   POST /{apiVersion}/volumes/{volumeId}/detach
#   GET /{apiVersion}/vpcs/{vpcId}/ips
