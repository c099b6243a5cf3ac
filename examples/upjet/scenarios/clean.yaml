apiVersion: soaksim/v1
name: clean
description: With no fault, the provider creates five clusters at once, and deletes them again.
targets: [upjet]
strict: true
iterations: 200
duration: 3m
workload: {objects: 5}
cloud: {createTime: 30s..90s, readDelay: 0s..5s}
