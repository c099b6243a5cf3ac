apiVersion: soaksim/v1
name: clean
description: With no fault and no lag, ACK builds a network and takes it down again.
targets: [ack]
iterations: 200
duration: 1m
strict: true
