apiVersion: soaksim/v1
name: lost-token
description: After a crash just behind its succeeded stamp, a deploy token goes Ready and its Secret stays empty.
targets: [provider-gitlab]
strict: true
iterations: 20
duration: 3m
faults:
  - {kind: crash, op: kube.*, object: DeployToken/registry, sets: crossplane.io/external-create-succeeded, times: 1}
expect: {lost-secret: all}
