apiVersion: soaksim/v1
name: lost-reply-leak
description: With a new idempotency key for each attempt, the retry of a create made a second database.
targets: [fixed]
iterations: 1
seed: 4252622622008637
duration: 1s
faults:
  - {kind: lose-reply, op: cloud.create, nth: 1}
expect:
  duplicate: any
  leak: none
