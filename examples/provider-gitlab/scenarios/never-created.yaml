# This run must not pass: it ends undecided, and names the kind.
apiVersion: soaksim/v1
name: never-created
description: Every create of the AccessToken gets 404, and it is deleted before anything could call it stuck.
targets: [wrong-path]
iterations: 20
duration: 5m
workload: {deleteAfter: 2m}
