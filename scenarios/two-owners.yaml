# After crossplane-contrib/provider-aws#1343.
apiVersion: soaksim/v1
name: two-owners
description: Two objects adopt one resource, and overwrite each other.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: two-owners, fixed: "${fixed}"}
workload: {objects: 2}
cases:
  - {name: both-adopt, set: {fixed: false}, expect: {shared-resource: all, churn: all, wrong-delete: all}}
  - {name: second-refused, set: {fixed: true}}
