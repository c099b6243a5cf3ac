apiVersion: incidents.soaksim.io/v1
kind: Server
metadata:
  name: main
spec:
  image: debian
  zone: EU-West
  credentialsSecretName: credentials
---
apiVersion: v1
kind: Secret
metadata:
  name: credentials
stringData:
  token: dummy
