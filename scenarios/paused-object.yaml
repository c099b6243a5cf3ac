apiVersion: soaksim/v1
name: paused-object
description: An object is paused while its external name is taken off and put back, as in a migration.
targets: [runtime]
iterations: 20
duration: 4m
x-faults:
  - &pause {kind: rewrite, annotation: crossplane.io/paused, value: "true", at: 1m, for: 2m}
  - &blank {kind: rewrite, annotation: crossplane.io/external-name, at: 90s, for: 1m}
expect: {halted: none, needless-halt: none}
cases:
  - {name: not-paused, faults: [*blank], expect: {leak: all, duplicate: all}}
  - {name: paused, faults: [*pause, *blank]}
  # The resource is deleted once the pause ends.
  - {name: deleted-while-paused, workload: {deleteAfter: 90s}, faults: [*pause]}
