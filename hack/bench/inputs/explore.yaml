apiVersion: soaksim/v1
name: explore
description: One object that is deleted after 40 seconds.
duration: 1m
workload: {deleteAfter: 40s}
controller: {recovery: halt}
