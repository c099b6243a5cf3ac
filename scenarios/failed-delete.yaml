apiVersion: soaksim/v1
name: failed-delete
description: A get misses a resource whose delete was accepted, and that delete then fails.
targets: [runtime]
iterations: 100
duration: 3m
workload: {deleteAfter: 45s}
cloud:
  falseNotFound: 10%
  deleteTime: 10s
  deleteFailure: 40%
expect: {halted: none, needless-halt: none}
cases:
  - {name: one-miss-trusted, expect: {leak: some}}
  - {name: halt, controller: {recovery: halt}}
  - {name: token, controller: {recovery: token}}
  - {name: tag, controller: {recovery: tag}}
  # The new process knows of no accepted delete, and its reads miss for a whole grace period.
  - name: halt-restarted
    workload: {deleteAfter: 25s}
    controller: {recovery: halt}
    cloud: {falseNotFound: 70%}
    faults: [{kind: crash, op: cloud.delete, nth: 1}]
    # An ID that no read has shown by the end of the grace period halts.
    expect: {needless-halt: any}
