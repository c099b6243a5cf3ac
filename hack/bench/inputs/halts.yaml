apiVersion: soaksim/v1
name: halts
description: Every object halts on a create whose reply is lost.
iterations: 1
duration: 1m
params: {size: 100}
workload: {objects: "${size}"}
cloud: {latency: 1ms}
controller: {recovery: halt}
faults: [{kind: lose-reply, op: cloud.create}]
