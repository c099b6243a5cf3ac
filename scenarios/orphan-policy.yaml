apiVersion: soaksim/v1
name: orphan-policy
description: An object whose resource is to outlive it is deleted, perhaps while its create is in doubt.
targets: [runtime]
iterations: 20
duration: 2m
workload: {deleteAfter: 10s}
x-faults:
  - &orphan {kind: rewrite, field: spec.deletionPolicy, value: Orphan, at: 5s}
  - &crash {kind: crash, op: cloud.create, nth: 1}
faults: [*orphan]
expect: {halted: none, needless-halt: none}
cases:
  - {name: none}
  - {name: halt, controller: {recovery: halt}}
  # The next process starts after the object has been deleted.
  - {name: token-in-doubt, controller: {recovery: token, restartDelay: 20s}, faults: [*orphan, *crash]}
  - {name: tag-in-doubt, controller: {recovery: tag, restartDelay: 20s}, faults: [*orphan, *crash]}
  # A search that is trusted too soon leads to a second resource. Only the one that the object records may stay.
  - name: tag-surplus
    workload: {deleteAfter: 45s}
    controller: {recovery: tag, searchBound: 0s}
    cloud: {listDelay: 30s}
    faults: [*orphan, *crash]
    expect: {duplicate: all}
