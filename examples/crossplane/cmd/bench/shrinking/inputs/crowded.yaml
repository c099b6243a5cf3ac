apiVersion: soaksim/v1
name: crowded
description: One create in twenty loses its reply, among three hundred objects.
iterations: 2
duration: 5m
workload: {objects: 300}
controller: {workers: 10}
faults: [{kind: lose-reply, op: cloud.create, probability: 5%}]
