apiVersion: cumulus.example.test/v1alpha1
kind: Cluster
metadata: {name: main}
spec:
  forProvider: {nodes: 3}
