apiVersion: styles.test/v1
kind: Fleet
metadata:
  name: observer
spec:
  managementPolicies: [Observe]
