apiVersion: soaksim/v1
name: long
description: Twelve hours of creates and deletes, with no grace period and reads that lag now and then.
iterations: 1
duration: 12h
workload: {deleteAfter: 1m..2m, replaceAfter: 5s..30s}
controller: {gracePeriod: 0s}
cloud: {readDelay: 0s..25s longtail}
