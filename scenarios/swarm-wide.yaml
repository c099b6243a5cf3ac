# Each iteration's seed picks about half of these faults, and of the lags of reads and writes.
# What a mode cannot survive by design is left out, and is a case of recovery-limits instead.
apiVersion: soaksim/v1
name: swarm-wide
description: The faults of swarm, with bad reads, failing deletes, throttling and other parties' writes, against each recovery mode.
targets: [runtime]
iterations: 500
duration: 90s
swarm: true
strict: true
workload:
  deleteAfter: 0s..2m
  deleteBy: foreground
controller:
  replicas: 2
cloud:
  readDelay: 0s..60s longtail
  listDelay: 0s..60s longtail
  writeDelay: 0s..10s longtail
  backwardReads: 20%
  falseNotFound: 5%
  createTime: 0s..20s longtail
  deleteTime: 0s..20s longtail
  createFailure: 10%
  deleteFailure: 30%
  throttle:
    reads: {burst: 4, rate: 1}
    writes: {burst: 2, rate: 0.3}
kube:
  watchDelay: 0s..10s longtail
faults:
  # Processes and calls fail.
  - {kind: crash, op: "*", when: before, probability: 0.01}
  - {kind: crash, op: "*", probability: 0.01}
  - {kind: crash, op: cloud.create, probability: 0.15}
  - {kind: crash, op: cloud.delete, probability: 0.1}
  - {kind: late-request, op: cloud.create, for: 10s..60s, probability: 0.1}
  - {kind: late-request, op: cloud.delete, for: 10s..60s, probability: 0.05}
  - {kind: lose-reply, op: "*", probability: 0.05}
  - {kind: lose-reply, op: cloud.create, probability: 0.15}
  - {kind: lose-reply, op: cloud.*, as: reset, probability: 0.05}
  - {kind: lose-reply, op: cloud.*, as: timeout, probability: 0.05}
  - {kind: error, op: "*", probability: 0.05}
  - {kind: error, op: cloud.create, probability: 0.1}
  - {kind: error, op: cloud.create, probability: 0.3, definite: true}
  - {kind: error, op: cloud.*, as: reset, probability: 0.03}
  - {kind: error, op: cloud.*, as: timeout, probability: 0.03}
  - {kind: error, op: cloud.*, as: throttled, for: 5s, probability: 0.1}
  - {kind: outage, at: 0s..90s, for: 5s..40s, definite: true}
  - {kind: conflict, op: kube.*, probability: 0.1}
  - {kind: delay, op: cloud.create, when: before, for: 0s..60s, probability: 0.3}
  - {kind: pause, op: kube.update, for: 0s..60s, probability: 0.1, times: 1}
  # Resources change behind the controller's back.
  - {kind: vanish, at: 0s..90s}
  - {kind: drift, at: 0s..90s}
  # Users and other controllers write to the object.
  - {kind: delete, op: "*", probability: 0.01}
  - {kind: replace, at: 0s..90s}
  - {kind: hold, at: 0s..1m, for: 10s..90s}
  - {kind: rewrite, annotation: crossplane.io/external-name, at: 0s..90s}
  - {kind: rewrite, annotation: crossplane.io/paused, value: "true", at: 0s..90s, for: 10s..45s}
  - {kind: rewrite, field: spec.deletionPolicy, value: Orphan, at: 0s..70s}
  - {kind: rewrite, annotation: crossplane.io/external-create-pending, op: "${removePendingAt}", when: before, probability: 0.3}
  - {kind: edit, op: "${editAt}", when: before, nth: 1}
params: {removePendingAt: cloud.create, editAt: cloud.create}
cases:
  - name: halt
    controller: {recovery: halt}
    # During a create the other replica may already have halted, and removing the stamp would clear that halt.
    set: {removePendingAt: cloud.update}
  - name: token
    controller: {recovery: token}
    # An edit while a create is in doubt would halt.
    set: {editAt: cloud.get}
    expect: {halted: none, needless-halt: none}
  - name: tag
    controller: {recovery: tag}
    expect: {halted: none, needless-halt: none}
