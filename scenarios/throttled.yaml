apiVersion: soaksim/v1
name: throttled
description: The cloud lets only two reads through at once, and every object must still get its turn.
targets: [runtime]
iterations: 50
duration: 1m
controller: {recovery: tag}
cloud:
  throttle:
    reads: {burst: 2, rate: 0.3}
expect: {halted: none, needless-halt: none}
cases:
  # The restart puts the objects in step, and each must then search for a resource that was never made.
  - name: retries-spread
    workload: {objects: 4}
    faults:
      - {kind: error, op: cloud.create, times: 4}
      - {kind: crash, at: 20s}
  # After the restart, both the proof that the resource is gone and the look for a surplus need a search.
  - name: one-search
    workload: {deleteAfter: 40s}
    faults: [{kind: crash, op: cloud.delete, nth: 1}]
