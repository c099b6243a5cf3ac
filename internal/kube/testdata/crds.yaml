# Widget is the ordinary case: namespaced, with a status subresource and defaults.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.test.soaksim.dev}
spec:
  group: test.soaksim.dev
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd], categories: [managed]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      selectableFields: [{jsonPath: .spec.colour}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              properties:
                size: {type: integer, minimum: 0, maximum: 100}
                colour: {type: string, enum: [red, green, blue], default: red}
                ratio: {type: number}
                note: {type: string, nullable: true}
                code: {type: string, pattern: "^[a-z]+$"}
                port: {x-kubernetes-int-or-string: true}
                tags: {type: object, additionalProperties: {type: string}}
                steps: {type: array, items: {type: string}}
                zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                rules:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      weight: {type: integer, default: 1}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                id: {type: string}
                phase: {type: string, enum: [Creating, Ready]}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      reason: {type: string}
---
# Gadget is cluster-scoped, with two versions and no status subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.test.soaksim.dev}
spec:
  group: test.soaksim.dev
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
                legacy: {type: string}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
                modern: {type: string}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
# Range has CEL rules, and a status that is defaulted.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ranges.test.soaksim.dev}
spec:
  group: test.soaksim.dev
  scope: Namespaced
  names: {kind: Range, plural: ranges}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.low, statusReplicasPath: .status.seen}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [low, high]
              x-kubernetes-validations:
                - {rule: self.low <= self.high, message: low must not exceed high}
              properties:
                low: {type: integer}
                high: {type: integer}
                region:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: region is immutable}
            status:
              type: object
              default: {phase: Pending}
              properties:
                phase: {type: string}
                seen:
                  type: integer
                  x-kubernetes-validations:
                    - {rule: self > oldSelf, message: seen must grow}
