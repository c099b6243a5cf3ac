apiVersion: soaksim/v1
name: sigterm
description: The ID of a cluster is only in memory until its create has ended, so an orderly restart loses it.
targets: [upjet]
strict: true
iterations: 50
duration: 5m
workload: {objects: 5}
cloud: {createTime: 30s..90s}
cases:
  - name: during-create
    faults: [{kind: stop, at: 5s..25s}]
    expect: {leak: all, duplicate: all}
  - name: after-create
    faults: [{kind: stop, at: 3m}]
