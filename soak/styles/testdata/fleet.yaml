apiVersion: styles.test/v1
kind: Fleet
metadata:
  name: main
spec:
  size: small
