apiVersion: kms.aws.crossplane.io/v1alpha1
kind: Key
metadata: {name: key}
spec:
  forProvider:
    region: us-east-1
    description: The key
    tags: [{tagKey: team, tagValue: red}]
---
apiVersion: kms.aws.crossplane.io/v1alpha1
kind: Alias
metadata: {name: orders}
spec:
  forProvider:
    region: us-east-1
    targetKeyIdRef: {name: key}
