apiVersion: soaksim/v1
name: objects
description: Many objects, with enough workers to keep them on their poll interval.
iterations: 1
params: {size: 300}
workload: {objects: "${size}"}
controller: {workers: 30}
