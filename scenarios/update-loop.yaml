# After crossplane-contrib/provider-upjet-gcp#879. The thread does not establish the cause.
apiVersion: soaksim/v1
name: update-loop
description: The cloud normalises a value, and so every poll sends an update.
targets: [incidents]
iterations: 50
duration: 2m
strict: true
controller:
  options: {incident: update-loop, fixed: "${fixed}"}
cases:
  - {name: compared-as-typed, set: {fixed: false}, expect: {churn: all}}
  - {name: compared-as-stored, set: {fixed: true}}
