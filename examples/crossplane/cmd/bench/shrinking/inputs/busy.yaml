apiVersion: soaksim/v1
name: busy
description: Ten objects come and go for half an hour, through faults of several kinds.
iterations: 10
duration: 30m
workload: {objects: 10, deleteAfter: 1m..10m, replaceAfter: 5s..30s}
cloud: {readDelay: 0s..60s longtail}
faults:
  - {kind: lose-reply, op: "*", probability: 5%}
  - {kind: error, op: "*", probability: 5%}
  - {kind: crash, op: "*", probability: 1%}
  - {kind: vanish, at: 1m, every: 5m}
