apiVersion: v1
kind: Secret
metadata: {name: aws, namespace: crossplane-system}
stringData:
  credentials: |
    [default]
    aws_access_key_id = soaksim
    aws_secret_access_key = soaksim
---
apiVersion: aws.crossplane.io/v1beta1
kind: ProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: aws, key: credentials}
