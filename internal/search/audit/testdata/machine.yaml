apiVersion: audit.test/v1
kind: Machine
metadata: {name: main, namespace: default}
spec: {size: small}
