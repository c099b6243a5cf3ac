apiVersion: soaksim/v1
name: lag-threshold
description: One fixed lag, which `threshold` varies. At this value the provider still holds.
targets: [provider-aws]
strict: true
iterations: 5
duration: 5m
params: {lag: 170s}
cloud: {readDelay: "${lag}"}
