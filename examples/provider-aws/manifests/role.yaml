apiVersion: iam.aws.crossplane.io/v1beta1
kind: Role
metadata: {name: worker}
spec:
  forProvider:
    description: The role
    assumeRolePolicyDocument: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}'
    tags: [{key: team, value: red}]
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: Policy
metadata: {name: reading}
spec:
  forProvider:
    name: reading
    document: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}'
---
apiVersion: iam.aws.crossplane.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: attachment}
spec:
  forProvider:
    roleNameRef: {name: worker}
    policyArnRef: {name: reading}
