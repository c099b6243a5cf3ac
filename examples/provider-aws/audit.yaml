apiVersion: soaksim/v1
name: audit-settings
description: AWS promises no bound on its lag. This one is beyond the provider's grace periods.
settle: 8m
cloud: {readDelay: 0s..260s}
