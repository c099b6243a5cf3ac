apiVersion: soaksim/v1
name: faults
description: Faults of four kinds strike at a steady rate.
iterations: 2
duration: 1h
params: {size: 100s}
workload: {objects: 10}
controller: {recovery: token}
faults:
  - {kind: drift, at: 1m, every: "${size}"}
  - {kind: edit, at: 1m, every: "${size}"}
  - {kind: crash, at: 1m, every: "${size}"}
  - {kind: outage, at: 1m, for: 1s, every: "${size}"}
