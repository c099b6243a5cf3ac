apiVersion: soaksim/v1
name: clean
description: With no fault and no lag, ACK builds its resources and takes them down again.
targets: [ack, ack-kms]
iterations: 200
duration: 1m
strict: true
