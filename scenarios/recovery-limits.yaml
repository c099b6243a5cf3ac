apiVersion: soaksim/v1
name: recovery-limits
description: Each recovery mode, failing outside its assumptions.
targets: [runtime]
iterations: 50
x-faults:
  - &lost {kind: lose-reply, op: cloud.create, nth: 1}
  - &crash {kind: crash, op: cloud.create, nth: 1}
expect: {halted: none, needless-halt: none}
cases:
  - name: token-ignored
    controller: {recovery: token}
    cloud: {tokens: ignore}
    faults: [*lost]
    expect: {leak: all, duplicate: all, pending-violation: all}
  - name: token-expired
    controller: {recovery: token, restartDelay: 6m}
    cloud: {tokenLifetime: 5m}
    faults: [*crash]
    expect: {halted: all}
  - name: token-never-spent
    controller: {recovery: token}
    cloud: {spentTokens: replay}
    faults: [{kind: vanish, at: 1m}]
    expect: {stuck: all}
  - name: token-spec-edited
    controller: {recovery: token}
    faults: [*crash, {kind: edit, op: cloud.create, nth: 1}]
    expect: {halted: all}
  - name: tags-dropped
    controller: {recovery: tag}
    cloud: {tags: false}
    faults: [*lost]
    expect: {leak: all, duplicate: all}
  - name: tag-search-too-slow
    workload: {deleteAfter: 10s}
    controller: {recovery: tag}
    cloud: {listDelay: 9m}
    faults: [*lost]
    expect: {leak: all}
  - name: halt-reads-keep-missing
    duration: 30m
    controller: {recovery: halt}
    cloud: {falseNotFound: 60%}
    expect: {leak: some, duplicate: some, needless-halt: any}
  - name: tag-reads-one-at-a-time
    iterations: 10
    duration: 1m
    workload: {deleteAfter: 40s}
    controller: {recovery: tag}
    cloud: {throttle: {reads: {burst: 1, rate: 0.3}}}
    expect: {stuck: all}
  # To the runtime this is a person who has looked for the resource and found none.
  - name: halt-pending-removed
    duration: 2m
    controller: {recovery: halt}
    faults: [*lost, {kind: rewrite, annotation: crossplane.io/external-create-pending, at: 1m}]
    expect: {leak: all, duplicate: all}
  # The backup has neither the ID nor the attempt, and the new UID makes a new token and a new tag.
  - {name: halt-backup-too-old, duration: 2m, controller: {recovery: halt}, faults: &old-backup [{kind: restore, at: 1m, age: 5m}], expect: {leak: all, duplicate: all}}
  - {name: token-backup-too-old, duration: 2m, controller: {recovery: token}, faults: *old-backup, expect: {leak: all, duplicate: all}}
  - {name: tag-backup-too-old, duration: 2m, controller: {recovery: tag}, faults: *old-backup, expect: {leak: all, duplicate: all}}
