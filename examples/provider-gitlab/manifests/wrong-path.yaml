apiVersion: groups.gitlab.m.crossplane.io/v1alpha1
kind: Group
metadata: {name: platform, namespace: default}
spec:
  forProvider:
    path: platform$(SUFFIX)
---
apiVersion: projects.gitlab.m.crossplane.io/v1alpha1
kind: AccessToken
metadata: {name: bot, namespace: default}
spec:
  forProvider:
    projectId: platform/no-such-project
    name: bot
    scopes: [api]
    expiresAt: "2040-01-01T00:00:00Z"
  writeConnectionSecretToRef: {name: bot}
