# After kubernetes-sigs/cluster-api-provider-azure#4011.
apiVersion: soaksim/v1
name: failed-operation
description: An operation that has failed is polled for ever.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: failed-operation, fixed: "${fixed}"}
cloud: {createTime: 5s..30s, createFailure: 100%}
cases:
  - {name: polls-on, set: {fixed: false}, expect: {stuck: all}}
  - {name: creates-again, set: {fixed: true}}
