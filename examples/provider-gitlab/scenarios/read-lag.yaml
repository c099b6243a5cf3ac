apiVersion: soaksim/v1
name: read-lag
description: Lag within the grace period of 30 s does no harm.
targets: [provider-gitlab]
strict: true
iterations: 20
duration: 3m
cloud: {readDelay: 0s..20s}
