apiVersion: soaksim/v1
name: outages
description: The cloud is down for one second in ten, and the resource drifts every minute.
iterations: 1
duration: ${size}
params: {size: 10h}
controller: {recovery: token}
faults: [{kind: outage, at: 10s, for: 1s, every: 10s}, {kind: drift, at: 1m, every: 1m}]
