apiVersion: soaksim/v1
name: read-lag
description: The provider creates a resource again when EC2 has not shown it by the end of the grace period.
targets: [provider-aws]
strict: true
iterations: 20
duration: 10m
cases:
  - name: within-grace
    cloud: {readDelay: 0s..2m}
  - name: beyond-grace
    cloud: {readDelay: 200s..260s}
    expect: {leak: all, duplicate: all, stuck: any}
