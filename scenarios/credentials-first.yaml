# After Azure/azure-service-operator#4679.
apiVersion: soaksim/v1
name: credentials-first
description: Deleting a namespace removes the Secret that the finalizer needs.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: credentials-first, fixed: "${fixed}"}
workload: {deleteAfter: 30s..90s, deleteBy: namespace}
cases:
  - {name: secret-goes, set: {fixed: false}, expect: {stuck: all}}
  - {name: secret-held, set: {fixed: true}}
