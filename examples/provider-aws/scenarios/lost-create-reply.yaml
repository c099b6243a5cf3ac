apiVersion: soaksim/v1
name: lost-create-reply
description: The SDK repeats a create whose reply was lost.
targets: [provider-aws]
strict: true
iterations: 20
duration: 3m
cases:
  - name: half
    faults: [{kind: lose-reply, op: cloud.create, probability: 50%}]
    expect: {leak: some, duplicate: some, pending-violation: some, stuck: any}
  - name: vpc
    faults: [{kind: lose-reply, op: cloud.create, object: VPC/network, times: 1}]
    expect: {leak: all, duplicate: all, pending-violation: all}
  - name: gateway
    faults: [{kind: lose-reply, op: cloud.create, object: InternetGateway/gateway, times: 1}]
    expect: {leak: all, duplicate: all, pending-violation: all}
  - name: route-table
    faults: [{kind: lose-reply, op: cloud.create, object: RouteTable/routes, times: 1}]
