# Made by `soaksim describe`. Review each guess, and then add what no specification says: which names are unique,
# which deletes cascade, and which fields refer to other resources. The format is in soaksim's docs/rest.md.
apiVersion: soaksim/rest/v1
hosts: [api.hetzner.cloud, api.hetzner.com]
basePath: /v1
ignoredParams: [sort]  # guess: these seem to select nothing, though a list is always oldest first
errorBody: {error: {code: "{code}", message: "{message}"}}  # guess: by the names of its properties
errorCodes: {AlreadyExists: uniqueness_error, NotFound: not_found}  # changed: the word for a name that is taken
paging:
  by: number
  param: page
  sizeParam: per_page
  size: 25
  body: {meta: {pagination: {last_page: "{pages}", next_page: "{next}", page: "{page}", per_page: "{size}", previous_page: "{previous}", total_entries: "{total}"}}}  # guess: by the names of its properties
operations:
  style: action
  get:
    - GET /actions/{id}
    - GET /certificates/actions/{id}
    - GET /certificates/{certificate}/actions/{id}
    - GET /firewalls/actions/{id}
    - GET /firewalls/{firewall}/actions/{id}
    - GET /floating_ips/actions/{id}
    - GET /floating_ips/{floating_ip}/actions/{id}
    - GET /load_balancers/actions/{id}
    - GET /load_balancers/{load_balancer}/actions/{id}
    - GET /networks/actions/{id}
    - GET /networks/{network}/actions/{id}
    - GET /primary_ips/actions/{id}
    - GET /primary_ips/{primary_ip}/actions/{id}
    - GET /servers/actions/{id}
    - GET /servers/{server}/actions/{id}
    - GET /storage_boxes/actions/{id}
    - GET /storage_boxes/{storage_box}/actions/{id}
    - GET /volumes/actions/{id}
    - GET /volumes/{volume}/actions/{id}
    - GET /zones/actions/{id}
    - GET /zones/{zone}/actions/{id}
  list: GET /actions
  listEnvelope: actions
  envelope: action
  ids: integer
  body: {command: "{verb}_{kind}", error: "{error}", finished: "{ended}", id: "{id}", progress: "{progress}", resources: [{id: "{resourceID}", type: "{kind}"}], started: "{created}", status: "{state}"}  # guess: by the names of its properties
  error: {code: failed, message: "The {verb} of {fullID} has failed."}  # guess: by the names of its properties
  running: running  # guess: by the words of its enum
  succeeded: success  # guess: by the words of its enum
  failed: error  # guess: by the words of its enum

collections:
  - kind: certificate
    create: POST /certificates
    get: GET /certificates/{id}
    list: GET /certificates
    update: PUT /certificates/{id}
    delete: DELETE /certificates/{id}
    envelope: certificate
    listEnvelope: certificates
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    defaults: {type: uploaded}
    serverFields: {created: "{created}", used_by: []}  # guess: by their names, or else empty
    writeOnly: [private_key]
    polled: [create]
    filters: [name, type]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names

  - kind: firewall
    create: POST /firewalls
    get: GET /firewalls/{id}
    list: GET /firewalls
    update: PUT /firewalls/{id}
    delete: DELETE /firewalls/{id}
    envelope: firewall
    listEnvelope: firewalls
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {applied_to: [], created: "{created}"}  # guess: by their names, or else empty
    writeOnly: [apply_to]
    polled: [create]
    replies: {create: {actions: ["{operation}"], firewall: "{resource}"}}  # guess: by the names and shapes of their properties
    filters: [name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /firewalls/{id}/actions/set_rules 201", polled: true, reply: {actions: ["{operation}"]}, sets: {rules: "{body.rules}"}}  # guess: by its name and its body

  - kind: floating_ip
    create: POST /floating_ips
    get: GET /floating_ips/{id}
    list: GET /floating_ips
    update: PUT /floating_ips/{id}
    delete: DELETE /floating_ips/{id}
    envelope: floating_ip
    listEnvelope: floating_ips
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {blocked: false, created: "{created}", dns_ptr: [], ip: "", protection: {delete: false}}  # guess: by their names, or else empty
    shownAs: {home_location: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    polled: [create]
    filters: [name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /floating_ips/{id}/actions/assign 201", polled: true, sets: {server: "{body.server}"}}  # guess: by its name and its body
      - {route: "POST /floating_ips/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body

  - kind: load_balancer
    create: POST /load_balancers
    get: GET /load_balancers/{id}
    list: GET /load_balancers
    update: PUT /load_balancers/{id}
    delete: DELETE /load_balancers/{id}
    envelope: load_balancer
    listEnvelope: load_balancers
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", included_traffic: 0, private_net: [], protection: {delete: false}, public_net: {enabled: false, ipv4: {}, ipv6: {}}}  # guess: by their names, or else empty
    shownAs: {load_balancer_type: {name: "{value}"}, location: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    writeOnly: [network, network_zone, public_interface]
    polled: [create]
    filters: [name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /load_balancers/{id}/actions/add_service 201", adds: {services: "{body}"}, polled: true}  # guess: by its name and its body
      - {route: "POST /load_balancers/{id}/actions/add_target 201", adds: {targets: "{body}"}, polled: true}  # guess: by its name and its body
      - {route: "POST /load_balancers/{id}/actions/change_algorithm 201", polled: true, sets: {algorithm.type: "{body.type}"}}  # guess: by its name and its body
      - {route: "POST /load_balancers/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body
      - {route: "POST /load_balancers/{id}/actions/delete_service 201", polled: true, removes: {services: "{body}"}}  # guess: by its name and its body
      - {route: "POST /load_balancers/{id}/actions/remove_target 201", polled: true, removes: {targets: "{body}"}}  # guess: by its name and its body

  - kind: network
    create: POST /networks
    get: GET /networks/{id}
    list: GET /networks
    update: PUT /networks/{id}
    delete: DELETE /networks/{id}
    envelope: network
    listEnvelope: networks
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", protection: {delete: false}, servers: []}  # guess: by their names, or else empty
    filters: [name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /networks/{id}/actions/add_route 201", adds: {routes: "{body}"}, polled: true}  # guess: by its name and its body
      - {route: "POST /networks/{id}/actions/add_subnet 201", adds: {subnets: "{body}"}, polled: true}  # guess: by its name and its body
      - {route: "POST /networks/{id}/actions/change_ip_range 201", polled: true, sets: {ip_range: "{body.ip_range}"}}  # guess: by its name and its body
      - {route: "POST /networks/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body
      - {route: "POST /networks/{id}/actions/delete_route 201", polled: true, removes: {routes: "{body}"}}  # guess: by its name and its body
      - {route: "POST /networks/{id}/actions/delete_subnet 201", polled: true, removes: {subnets: "{body}"}}  # guess: by its name and its body

  - kind: placement_group
    create: POST /placement_groups
    get: GET /placement_groups/{id}
    list: GET /placement_groups
    update: PUT /placement_groups/{id}
    delete: DELETE /placement_groups/{id}
    envelope: placement_group
    listEnvelope: placement_groups
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", servers: []}  # guess: by their names, or else empty
    polled: [create]
    filters: [name, type]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names

  - kind: primary_ip
    create: POST /primary_ips
    get: GET /primary_ips/{id}
    list: GET /primary_ips
    update: PUT /primary_ips/{id}
    delete: DELETE /primary_ips/{id}
    envelope: primary_ip
    listEnvelope: primary_ips
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    defaults: {auto_delete: false}
    serverFields: {blocked: false, created: "{created}", dns_ptr: [], ip: "", protection: {delete: false}}  # guess: by their names, or else empty
    shownAs: {datacenter: {name: "{value}"}, location: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    polled: [create]
    filters: [name, ip]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /primary_ips/{id}/actions/assign 201", polled: true, sets: {assignee_id: "{body.assignee_id}", assignee_type: "{body.assignee_type}"}}  # guess: by its name and its body
      - {route: "POST /primary_ips/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body

  - kind: server
    create: POST /servers
    get: GET /servers/{id}
    list: GET /servers
    update: PUT /servers/{id}
    delete: DELETE /servers/{id}
    envelope: server
    listEnvelope: servers
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: initializing, deleting: deleting, ready: running}  # guess: no specification says which state means ready
    tagsField: labels
    serverFields: {created: "{created}", locked: false, primary_disk_size: 0, private_net: [], protection: {delete: false, rebuild: false}, rescue_enabled: false}  # guess: by their names, or else empty
    shownAs: {datacenter: {name: "{value}"}, image: {name: "{value}"}, location: {name: "{value}"}, placement_group: {id: "{value}"}, server_type: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    writeOnly: [automount, firewalls, networks, ssh_keys, start_after_create, user_data]
    polled: [create, delete]
    replies: {create: {action: "{operation}", root_password: "{secret}", server: "{resource}"}}  # guess: by the names and shapes of their properties
    filters: [name, status]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /servers/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}", protection.rebuild: "{body.rebuild}"}}  # guess: by its name and its body

  - kind: ssh_key
    create: POST /ssh_keys
    get: GET /ssh_keys/{id}
    list: GET /ssh_keys
    update: PUT /ssh_keys/{id}
    delete: DELETE /ssh_keys/{id}
    envelope: ssh_key
    listEnvelope: ssh_keys
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", fingerprint: ""}  # guess: by their names, or else empty
    filters: [name, fingerprint]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names

  - kind: storage_box
    create: POST /storage_boxes
    get: GET /storage_boxes/{id}
    list: GET /storage_boxes
    update: PUT /storage_boxes/{id}
    delete: DELETE /storage_boxes/{id} 201
    envelope: storage_box
    listEnvelope: storage_boxes
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: initializing, deleting: active, ready: active}  # guess: no specification says which state means ready
    tagsField: labels
    serverFields: {created: "{created}", protection: {delete: false}, stats: {size: 0, size_data: 0, size_snapshots: 0}}  # guess: by their names, or else empty
    shownAs: {location: {name: "{value}"}, storage_box_type: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    writeOnly: [password, ssh_keys]
    polled: [create, delete]
    filters: [name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /storage_boxes/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body

  - kind: snapshot
    create: POST /storage_boxes/{storage_box}/snapshots
    get: GET /storage_boxes/{storage_box}/snapshots/{id}
    list: GET /storage_boxes/{storage_box}/snapshots
    update: PUT /storage_boxes/{storage_box}/snapshots/{id}
    delete: DELETE /storage_boxes/{storage_box}/snapshots/{id} 201
    envelope: snapshot
    listEnvelope: snapshots
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", is_automatic: false, name: "", stats: {size: 0, size_filesystem: 0}, storage_box: "{storage_box}"}  # guess: by their names, or else empty
    polled: [create, delete]
    paging: {by: none}
    filters: [name, is_automatic]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names

  - kind: subaccount
    create: POST /storage_boxes/{storage_box}/subaccounts
    get: GET /storage_boxes/{storage_box}/subaccounts/{id}
    list: GET /storage_boxes/{storage_box}/subaccounts
    update: PUT /storage_boxes/{storage_box}/subaccounts/{id}
    delete: DELETE /storage_boxes/{storage_box}/subaccounts/{id} 201
    envelope: subaccount
    listEnvelope: subaccounts
    ids: integer
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    tagsField: labels
    serverFields: {created: "{created}", server: "", storage_box: "{storage_box}", username: ""}  # guess: by their names, or else empty
    writeOnly: [password]
    polled: [create, delete]
    paging: {by: none}
    filters: [name, username]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /storage_boxes/{storage_box}/subaccounts/{id}/actions/change_home_directory 201", polled: true, sets: {home_directory: "{body.home_directory}"}}  # guess: by its name and its body

  - kind: volume
    create: POST /volumes
    get: GET /volumes/{id}
    list: GET /volumes
    update: PUT /volumes/{id}
    delete: DELETE /volumes/{id}
    envelope: volume
    listEnvelope: volumes
    ids: integer
    uniqueNames: true  # guess: the specification calls name unique
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: creating, deleting: available, ready: available}  # guess: no specification says which state means ready
    tagsField: labels
    serverFields: {created: "{created}", linux_device: "", protection: {delete: false}}  # guess: by their names, or else empty
    shownAs: {location: {name: "{value}"}}  # guess: sent as a plain value, and shown as an object
    writeOnly: [automount]
    polled: [create]
    filters: [status, name]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /volumes/{id}/actions/attach 201", polled: true, sets: {server: "{body.server}"}}  # guess: by its name and its body
      - {route: "POST /volumes/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body
      - {route: "POST /volumes/{id}/actions/resize 201", polled: true, sets: {size: "{body.size}"}}  # guess: by its name and its body

  - kind: zone
    create: POST /zones
    get: GET /zones/{id}
    list: GET /zones
    update: PUT /zones/{id}
    delete: DELETE /zones/{id} 201
    envelope: zone
    listEnvelope: zones
    ids: integer
    alias: name
    updateMode: overwrite  # guess: this PUT seems to keep the fields that it leaves out
    stateField: status
    states: {creating: ok, deleting: ok, failed: error, ready: ok}  # guess: no specification says which state means ready
    tagsField: labels
    defaults: {ttl: 3600}
    serverFields: {authoritative_nameservers: {assigned: [], delegated: [], delegation_last_check: null}, created: "{created}", protection: {delete: false}, record_count: 0, registrar: hetzner}  # guess: by their names, or else empty
    writeOnly: [rrsets, zonefile]
    polled: [create, delete]
    filters: [name, mode]  # guess: each is taken to select by the whole of its field
    selectors: [{field: labels, match: labels, param: label_selector}]  # guess: by their names
    actions:
      - {route: "POST /zones/{id}/actions/change_primary_nameservers 201", polled: true, sets: {primary_nameservers: "{body.primary_nameservers}"}}  # guess: by its name and its body
      - {route: "POST /zones/{id}/actions/change_protection 201", polled: true, sets: {protection.delete: "{body.delete}"}}  # guess: by its name and its body
      - {route: "POST /zones/{id}/actions/change_ttl 201", polled: true, sets: {ttl: "{body.ttl}"}}  # guess: by its name and its body

# Left out. A request for any of these leaves a run undecided, and is named.
#
# Because it belongs to no collection that can be created, read and deleted:
#   GET /certificates/actions
#   GET /firewalls/actions
#   GET /floating_ips/actions
#   GET /images/actions
#   GET /images/actions/{id}
#   GET /images/{id}/actions
#   POST /images/{id}/actions/change_protection
#   GET /images/{id}/actions/{action_id}
#   GET /load_balancers/actions
#   GET /networks/actions
#   GET /pricing
#   GET /primary_ips/actions
#   GET /servers/actions
#   GET /storage_boxes/actions
#   GET /volumes/actions
#   GET /zones/actions
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/add_records
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/change_protection
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/change_ttl
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/remove_records
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/set_records
#   POST /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}/actions/update_records
#
# Because nothing creates such a resource, by a POST of its collection or a PUT:
#   GET /datacenters
#   GET /datacenters/{id}
#   GET /images
#   DELETE /images/{id}
#   GET /images/{id}
#   PUT /images/{id}
#   GET /isos
#   GET /isos/{id}
#   GET /load_balancer_types
#   GET /load_balancer_types/{id}
#   GET /locations
#   GET /locations/{id}
#   GET /server_types
#   GET /server_types/{id}
#   GET /storage_box_types
#   GET /storage_box_types/{id}
#   DELETE /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}
#   GET /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}
#   PUT /zones/{id_or_name}/rrsets/{rr_name}/{rr_type}
#
# Because the specification does not say what it shows or changes: write an action, or a handler:
#   GET /certificates/{id}/actions
#   POST /certificates/{id}/actions/retry
#   GET /firewalls/{id}/actions
#   POST /firewalls/{id}/actions/apply_to_resources
#   POST /firewalls/{id}/actions/remove_from_resources
#   GET /floating_ips/{id}/actions
#   POST /floating_ips/{id}/actions/change_dns_ptr
#   POST /floating_ips/{id}/actions/unassign
#   GET /load_balancers/{id}/actions
#   POST /load_balancers/{id}/actions/attach_to_network
#   POST /load_balancers/{id}/actions/change_dns_ptr
#   POST /load_balancers/{id}/actions/change_type
#   POST /load_balancers/{id}/actions/detach_from_network
#   POST /load_balancers/{id}/actions/disable_public_interface
#   POST /load_balancers/{id}/actions/enable_public_interface
#   POST /load_balancers/{id}/actions/update_service
#   GET /load_balancers/{id}/metrics
#   GET /networks/{id}/actions
#   GET /primary_ips/{id}/actions
#   POST /primary_ips/{id}/actions/change_dns_ptr
#   POST /primary_ips/{id}/actions/unassign
#   GET /servers/{id}/actions
#   POST /servers/{id}/actions/add_to_placement_group
#   POST /servers/{id}/actions/attach_iso
#   POST /servers/{id}/actions/attach_to_network
#   POST /servers/{id}/actions/change_alias_ips
#   POST /servers/{id}/actions/change_dns_ptr
#   POST /servers/{id}/actions/change_type
#   POST /servers/{id}/actions/create_image
#   POST /servers/{id}/actions/detach_from_network
#   POST /servers/{id}/actions/detach_iso
#   POST /servers/{id}/actions/disable_backup
#   POST /servers/{id}/actions/disable_rescue
#   POST /servers/{id}/actions/enable_backup
#   POST /servers/{id}/actions/enable_rescue
#   POST /servers/{id}/actions/poweroff
#   POST /servers/{id}/actions/poweron
#   POST /servers/{id}/actions/reboot
#   POST /servers/{id}/actions/rebuild
#   POST /servers/{id}/actions/remove_from_placement_group
#   POST /servers/{id}/actions/request_console
#   POST /servers/{id}/actions/reset
#   POST /servers/{id}/actions/reset_password
#   POST /servers/{id}/actions/shutdown
#   GET /servers/{id}/metrics
#   GET /storage_boxes/{id}/actions
#   POST /storage_boxes/{id}/actions/change_type
#   POST /storage_boxes/{id}/actions/disable_snapshot_plan
#   POST /storage_boxes/{id}/actions/enable_snapshot_plan
#   POST /storage_boxes/{id}/actions/reset_password
#   POST /storage_boxes/{id}/actions/rollback_snapshot
#   POST /storage_boxes/{id}/actions/update_access_settings
#   GET /storage_boxes/{id}/folders
#   POST /storage_boxes/{id}/subaccounts/{subaccount_id}/actions/reset_subaccount_password
#   POST /storage_boxes/{id}/subaccounts/{subaccount_id}/actions/update_access_settings
#   GET /volumes/{id}/actions
#   POST /volumes/{id}/actions/detach
#   GET /zones/{id_or_name}/actions
#   POST /zones/{id_or_name}/actions/import_zonefile
#   GET /zones/{id_or_name}/rrsets
#   POST /zones/{id_or_name}/rrsets
#   GET /zones/{id_or_name}/zonefile
