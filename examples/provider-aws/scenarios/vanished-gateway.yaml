apiVersion: soaksim/v1
name: vanished-gateway
description: The provider makes a new gateway, and leaves the route on the old one.
targets: [provider-aws]
strict: true
iterations: 20
duration: 10m
settle: 5m
faults: [{kind: vanish, at: 4m, object: InternetGateway/gateway}]
expect: {stale-status: all}
