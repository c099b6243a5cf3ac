# After crossplane/crossplane#3037. The thread does not establish how the ID was lost.
apiVersion: soaksim/v1
name: create-loop
description: A distribution is created, and then created again and again, each time refused as DistributionAlreadyExists.
targets: [cloudfront]
strict: true
iterations: 20
duration: 3m
settle: 10m
cases:
  # Another writer applies the external name that the object had before the create.
  - name: name-applied-again
    faults: [{kind: rewrite, op: kube.update, sets: crossplane.io/external-create-succeeded, value: site, times: 1}]
    expect: {leak: all, stuck: all}
  - name: lost-reply
    faults: [{kind: lose-reply, op: cloud.create, times: 1}]
    expect: {leak: all, stuck: all}
  # This has the same signs, and ends by itself.
  - name: conflict-and-lag
    cloud: {readDelay: 100s}
    faults: [{kind: conflict, op: kube.status, nth: 1}]
