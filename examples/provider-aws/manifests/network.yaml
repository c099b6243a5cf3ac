apiVersion: ec2.aws.crossplane.io/v1beta1
kind: VPC
metadata: {name: network}
spec:
  forProvider:
    region: us-east-1
    cidrBlock: 10.0.0.0/16
    enableDnsSupport: true
    enableDnsHostNames: true
    instanceTenancy: default
---
apiVersion: ec2.aws.crossplane.io/v1beta1
kind: InternetGateway
metadata: {name: gateway}
spec:
  forProvider:
    region: us-east-1
    vpcIdRef: {name: network}
---
apiVersion: ec2.aws.crossplane.io/v1beta1
kind: RouteTable
metadata: {name: routes}
spec:
  forProvider:
    region: us-east-1
    vpcIdRef: {name: network}
    routes:
      - destinationCidrBlock: 0.0.0.0/0
        gatewayIdRef: {name: gateway}
    associations: []
