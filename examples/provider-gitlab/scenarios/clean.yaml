apiVersion: soaksim/v1
name: clean
description: With no fault and no lag, the provider builds a project and takes it down again.
targets: [provider-gitlab]
strict: true
iterations: 200
duration: 3m
