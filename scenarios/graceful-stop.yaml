apiVersion: soaksim/v1
name: graceful-stop
description: A rolling update stops the process just as it stores a create's outcome.
iterations: 200
duration: 1m
faults:
  - {kind: stop, op: kube.update, sets: crossplane.io/external-create-succeeded, when: before, times: 1}
  - {kind: error, op: kube.update, sets: crossplane.io/external-create-succeeded, times: 1}
expect: {needless-halt: none}
cases:
  - {name: gives-up, targets: [crossplane], expect: {halted: all}}
  - {name: finishes-the-write, targets: [runtime], expect: {halted: none}}
  # The create itself is cut off, so its outcome is unknown. To call that a failure would leak.
  - {name: during-the-create, faults: [{kind: stop, op: cloud.create, when: before, times: 1}], expect: {halted: all}}
