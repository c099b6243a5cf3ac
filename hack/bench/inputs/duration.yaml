apiVersion: soaksim/v1
name: duration
description: Objects come and go, on a cloud that lags, while the controller crashes now and then.
iterations: 1
duration: ${size}
params: {size: 5h}
workload: {deleteAfter: 1m..2m, replaceAfter: 5s..30s}
cloud: {readDelay: 0s..20s longtail}
controller: {recovery: token}
faults: [{kind: crash, at: 1m, every: 5m}]
