# One case for each row of the table in docs/runtime.md. The params make its columns.
apiVersion: soaksim/v1
name: recovery-table
iterations: 200
duration: 3m
settle: 15m
params: {grace: 30s, protected: true, recovery: none}
controller:
  gracePeriod: ${grace}
  pendingAnnotation: ${protected}
  retryWrites: ${protected}
  recovery: ${recovery}
expect: {leak: any, duplicate: any, halted: any, needless-halt: any, stuck: any, grace-violation: any, pending-violation: any}
cases:
  - {name: none, description: No fault}
  - {name: short-lag, description: "Reads lag up to 25 s, long-tailed", cloud: {readDelay: 0s..25s longtail}}
  - {name: long-lag, description: "Reads lag up to 3 min, long-tailed", cloud: {readDelay: 0s..3m longtail}}
  - {name: stale-cache, description: Caches lag up to 5 s, kube: {watchDelay: 0s..5s}}
  - name: crash-before
    description: A crash just before the create
    # A run that creates nothing has no verdict, so here and below another object goes first.
    workload: {objects: 2}
    faults: [{kind: crash, op: cloud.create, when: before, object: main-2, nth: 1}]
  - name: crash-after
    description: A crash just after the create
    faults: [{kind: crash, op: cloud.create, nth: 1}]
  - name: lost-reply
    description: The create's reply is lost
    faults: [{kind: lose-reply, op: cloud.create, nth: 1}]
  - name: ambiguous-error
    description: The create fails, ambiguously
    workload: {objects: 2}
    faults: [{kind: error, op: cloud.create, object: main-2, nth: 1}]
  - name: definite-error
    description: The create is rejected
    faults: [{kind: error, op: cloud.create, nth: 1, definite: true}]
  - name: outcome-conflict
    description: The write of the ID conflicts
    faults: [{kind: conflict, op: kube.update, sets: crossplane.io/external-create-succeeded, nth: 1}]
  - name: early-delete
    description: Deleted within 5 s, while reads lag up to 3 min
    workload: {deleteAfter: 0s..5s}
    cloud: {readDelay: 0s..3m longtail}
  - {name: two-replicas, description: Two replicas and no leader, controller: {replicas: 2}, cloud: {latency: 2s..4s}}
  - {name: false-miss, description: One get in 10 misses, cloud: {falseNotFound: 10%}}
  - name: blanked
    description: Another writer blanks the external name
    faults: [{kind: rewrite, at: 1m}]
