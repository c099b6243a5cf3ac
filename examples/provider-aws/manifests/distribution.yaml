apiVersion: cloudfront.aws.crossplane.io/v1alpha1
kind: Distribution
metadata: {name: site}
spec:
  forProvider:
    region: us-east-1
    distributionConfig:
      enabled: true
      comment: The site
      origins:
        items:
          - {id: bucket, domainName: site.s3.amazonaws.com, s3OriginConfig: {originAccessIdentity: ""}}
      defaultCacheBehavior:
        targetOriginID: bucket
        viewerProtocolPolicy: redirect-to-https
        minTTL: 0
        forwardedValues: {queryString: false, cookies: {forward: none}}
