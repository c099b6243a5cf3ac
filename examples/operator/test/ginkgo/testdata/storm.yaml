apiVersion: soaksim/v1
name: storm
strict: true
iterations: 25
duration: 5m
workload: {objects: 2, deleteAfter: 0s..5m, replaceAfter: 10s}
cloud: {readDelay: 0s..30s, writeDelay: 0s..15s, createTime: 0s..30s}
faults:
  - {kind: lose-reply, op: "*", probability: 5%}
  - {kind: error, op: "*", probability: 5%}
  - {kind: delay, op: cloud.*, for: 1s..30s, probability: 5%}
  - {kind: crash, op: "*", probability: 2%}
  - {kind: drift, at: 1m..3m}
  - {kind: vanish, at: 1m..4m}
