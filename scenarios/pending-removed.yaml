apiVersion: soaksim/v1
name: pending-removed
description: The pending annotation is removed, by another writer during a create or by a person after a halt.
targets: [runtime]
iterations: 100
duration: 3m
faults:
  - {kind: rewrite, annotation: crossplane.io/external-create-pending, op: cloud.create, when: before, nth: 1}
  - {kind: lose-reply, op: cloud.create, nth: 1}
expect: {halted: none, needless-halt: none}
cases:
  - {name: halt, controller: {recovery: halt}, expect: {halted: all}}
  - {name: token, controller: {recovery: token}}
  - {name: tag, controller: {recovery: tag}}
  # The person records the resource's ID, and the next get may miss it.
  - name: halt-cleared
    controller: {recovery: halt}
    cloud: {falseNotFound: 10%}
    faults:
      - {kind: lose-reply, op: cloud.create, nth: 1}
      - {kind: clear-halt, at: 2m}
