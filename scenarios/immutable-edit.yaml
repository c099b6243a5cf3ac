# After crossplane-contrib/provider-aws#1438. The remedy is ours.
apiVersion: soaksim/v1
name: immutable-edit
description: An edit that the cloud refuses is retried for ever.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: immutable-edit, fixed: "${fixed}"}
faults:
  - {kind: edit, at: 30s..90s}
cases:
  - {name: retried, set: {fixed: false}, expect: {stuck: all}}
  - {name: replaced, set: {fixed: true}}
