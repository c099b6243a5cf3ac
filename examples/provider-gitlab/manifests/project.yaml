apiVersion: groups.gitlab.m.crossplane.io/v1alpha1
kind: Group
metadata: {name: platform, namespace: default}
spec:
  forProvider:
    path: platform$(SUFFIX)
---
apiVersion: projects.gitlab.m.crossplane.io/v1alpha1
kind: Project
metadata: {name: website, namespace: default}
spec:
  forProvider:
    path: website
    namespaceIdRef: {name: platform}
---
apiVersion: projects.gitlab.m.crossplane.io/v1alpha1
kind: Hook
metadata: {name: deploys, namespace: default}
spec:
  forProvider:
    projectIdRef: {name: website}
    url: https://ci.example.test/hook
    token:
      secretRef: {name: credentials, key: hook}
---
apiVersion: projects.gitlab.m.crossplane.io/v1alpha1
kind: DeployToken
metadata: {name: registry, namespace: default}
spec:
  forProvider:
    projectIdRef: {name: website}
    scopes: [read_registry]
  writeConnectionSecretToRef: {name: registry}
---
# This one names its project by its path, where the others refer to the object.
apiVersion: projects.gitlab.m.crossplane.io/v1alpha1
kind: AccessToken
metadata: {name: bot, namespace: default}
spec:
  forProvider:
    projectId: platform$(SUFFIX)/website
    name: bot
    scopes: [api]
    expiresAt: "2040-01-01T00:00:00Z"
  writeConnectionSecretToRef: {name: bot}
