# After apache/cloudstack-kubernetes-provider#99.
apiVersion: soaksim/v1
name: first-page
description: A look-up reads only the first page of a list.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: first-page, fixed: "${fixed}"}
workload: {objects: 3}
cloud: {pageSize: 2}
cases:
  - {name: one-page, set: {fixed: false}, expect: {stuck: all}}
  - {name: every-page, set: {fixed: true}}
