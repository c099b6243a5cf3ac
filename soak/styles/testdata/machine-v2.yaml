apiVersion: styles.test/v2
kind: Machine
metadata:
  name: main
spec:
  flavour: small
