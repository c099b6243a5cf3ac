# After crossplane/crossplane-runtime#263.
apiVersion: soaksim/v1
name: lost-secret
description: A restart comes between storing the ID and storing a key that only the create returns.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: lost-secret, fixed: "${fixed}"}
faults:
  - {kind: crash, op: kube.create, when: before, nth: 1}
cases:
  - {name: id-first, set: {fixed: false}, expect: {lost-secret: all}}
  - {name: key-first, set: {fixed: true}}
