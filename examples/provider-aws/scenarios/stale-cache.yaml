apiVersion: soaksim/v1
name: stale-cache
description: The provider loses the ID of each new resource when its cache is a little behind.
targets: [provider-aws]
strict: true
iterations: 20
duration: 3m
kube: {watchDelay: 100ms..3s}
expect: {halted: all}
