apiVersion: soaksim/v1
name: small
description: Two objects on a bad day, whose failures are small to begin with.
iterations: 40
duration: 5m
workload: {objects: 2, deleteAfter: 0s..5m longtail}
cloud: {readDelay: 0s..20s}
faults: [{kind: lose-reply, op: "*", probability: 10%}, {kind: crash, op: "*", probability: 3%}]
