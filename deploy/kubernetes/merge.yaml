# Create this when the Job in shards.yaml has ended. The Job here is Complete only if the whole soak passed: a missing
# shard fails it. Its log has the results, and /results/merged has the reports.
apiVersion: batch/v1
kind: Job
metadata:
  name: soaksim-merge
spec:
  backoffLimit: 2
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      # A second merge of the same shards would say the same.
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2, 3]}
  template:
    spec:
      restartPolicy: Never
      # A crash ends soaksim with SIGABRT, which process 1 cannot get. Go would then exit 2, as for bad input.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: merge
          image: registry.example/soaksim:dev
          # To gate on a baseline, mount it and add --baseline here.
          command: [sh, -c, exec soaksim merge /results/shards/* --out /results/merged]
          env:
            # This covers a panic that comes before cli.Main, too.
            - {name: GOTRACEBACK, value: crash}
          resources:
            limits: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: soaksim-results}
---
# `kubectl cp` needs a running container, so this one holds the volume for an hour.
apiVersion: v1
kind: Pod
metadata:
  name: soaksim-results
spec:
  restartPolicy: Never
  # As process 1, sleep ignores SIGTERM.
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: results
      image: registry.example/soaksim:dev
      command: [sleep, "3600"]
      resources:
        limits: {cpu: 100m, memory: 64Mi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: results, mountPath: /results, readOnly: true}
  volumes:
    - name: results
      persistentVolumeClaim: {claimName: soaksim-results}
