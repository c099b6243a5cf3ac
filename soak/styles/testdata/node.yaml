apiVersion: v1
kind: Node
metadata:
  name: one
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  nodeName: one
status:
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  name: waiting
status: {}
