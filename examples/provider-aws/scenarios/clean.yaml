apiVersion: soaksim/v1
name: clean
description: With no fault and no lag, the provider builds a network and takes it down again.
targets: [provider-aws]
strict: true
iterations: 200
duration: 3m
