apiVersion: v1
kind: Secret
metadata: {name: credentials, namespace: default}
stringData: {token: dummy, hook: dummy}
---
apiVersion: gitlab.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  baseURL: https://gitlab.example.test
  credentials:
    source: Secret
    secretRef: {name: credentials, namespace: default, key: token}
