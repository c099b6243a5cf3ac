apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servers.incidents.soaksim.io
spec:
  group: incidents.soaksim.io
  scope: Namespaced
  names: {kind: Server, listKind: ServerList, plural: servers, singular: server}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                image: {type: string}
                zone: {type: string}
                credentialsSecretName: {type: string}
            status:
              type: object
              properties:
                id: {type: string}
                token: {type: string}
                path: {type: string}
                operation: {type: string}
                phase: {type: string}
                error: {type: string}
                keySecretName: {type: string}
