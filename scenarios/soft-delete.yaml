# After Azure/azure-service-operator#1686.
apiVersion: soaksim/v1
name: soft-delete
description: A deleted resource keeps its name until it is purged or recovered.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: soft-delete, fixed: "${fixed}"}
faults:
  - {kind: replace, at: 1m, object: Server/main}
cases:
  - {name: name-taken, set: {fixed: false}, expect: {stuck: all}}
  - {name: recovers, set: {fixed: true}}
