apiVersion: kms.services.k8s.aws/v1alpha1
kind: Key
metadata: {name: key, namespace: default}
spec:
  description: The key
  enableKeyRotation: true
---
apiVersion: kms.services.k8s.aws/v1alpha1
kind: Alias
metadata: {name: orders, namespace: default}
spec:
  name: orders
  targetKeyRef: {from: {name: key}}
