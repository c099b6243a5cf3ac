apiVersion: v1
kind: Secret
metadata:
  name: credentials
stringData:
  token: dummy
