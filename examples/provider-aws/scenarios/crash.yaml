apiVersion: soaksim/v1
name: crash
description: After a crash between a create and its record, the provider halts and makes nothing more.
targets: [provider-aws]
strict: true
iterations: 20
duration: 3m
faults: [{kind: crash, op: cloud.create, probability: 30%}]
expect: {halted: some}
