# After netscaler/netscaler-k8s-ingress-controller#257.
apiVersion: soaksim/v1
name: foreign-delete
description: A collector deletes a resource that belongs to another cluster. No fault is needed.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: foreign-delete, fixed: "${fixed}"}
cases:
  - {name: collects-all, set: {fixed: false}, expect: {wrong-delete: all}}
  - {name: collects-its-own, set: {fixed: true}}
