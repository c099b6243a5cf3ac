apiVersion: soaksim/v1
name: held-finalizer
description: Another party's finalizer keeps a deleted object after its resource has gone, and the controller restarts.
targets: [runtime]
iterations: 20
duration: 3m
workload: {deleteAfter: 1m}
controller: {recovery: "${recovery}"}
# A controller that went back to the object and replayed its token would make a resource that no finalizer protects.
cloud: {spentTokens: ignore, readDelay: 20s}
faults:
  - {kind: hold, at: 30s, for: 140s}
  - {kind: crash, at: 150s}
expect: {halted: none, needless-halt: none}
matrix: {recovery: [none, halt, token, tag]}
