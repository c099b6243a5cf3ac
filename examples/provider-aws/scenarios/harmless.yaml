apiVersion: soaksim/v1
name: harmless
description: The provider survives a quick delete, and one failed write of its annotations.
targets: [provider-aws]
strict: true
iterations: 20
duration: 5m
cases:
  - name: quick-delete
    workload: {deleteAfter: 0s..5s}
    cloud: {readDelay: 0s..20s}
  - name: annotation-write
    faults: [{kind: error, op: kube.update, sets: crossplane.io/external-create-succeeded, times: 1}]
