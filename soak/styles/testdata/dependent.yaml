apiVersion: styles.test/v1
kind: Fleet
metadata:
  name: dependent
  annotations: {styles.test/after: observer}
