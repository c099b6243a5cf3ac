apiVersion: styles.test/v1
kind: Machine
metadata:
  name: main
spec:
  size: small
