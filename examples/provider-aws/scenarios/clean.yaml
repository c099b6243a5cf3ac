apiVersion: soaksim/v1
name: clean
description: With no fault and no lag, the provider builds its resources and takes them down again.
targets: [provider-aws, cloudfront, kms, iam]
strict: true
iterations: 200
duration: 3m
