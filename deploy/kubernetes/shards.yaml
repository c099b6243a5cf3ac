# One soak, as four shards. Each reads the ConfigMap soaksim-scenarios and writes a folder of its own on a shared
# volume. When the Job has ended, whether Complete or Failed, merge.yaml gives the verdict. See docs/ci.md.
#
# Delete the claim with the Job, so that no shard of an earlier soak can be merged into the next.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: soaksim-results
spec:
  # Set storageClassName if the default class cannot be shared between nodes.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: soaksim-shards
spec:
  completionMode: Indexed
  # Keep the count in --shard equal to this.
  completions: 4
  parallelism: 4
  activeDeadlineSeconds: 21600
  # For what the rules below do not match, such as a crash, or a container killed for its memory.
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # First, because an evicted shard also exits 3. Its replacement overwrites the partial report.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      # 1 and 3 are results, and the report is written: no retry, and the other shards go on.
      - action: FailIndex
        onExitCodes: {operator: In, values: [1, 3]}
      # Bad input is the same for every shard.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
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
        - name: shard
          image: registry.example/soaksim:dev
          # No shell, so SIGTERM reaches soaksim. The Job sets JOB_COMPLETION_INDEX.
          command:
            - soaksim
            - run
            - /scenarios
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --jobs=$(CPUS)
            - --out=/results/shards/$(JOB_COMPLETION_INDEX)
          env:
            # This covers a panic that comes before cli.Main, too.
            - {name: GOTRACEBACK, value: crash}
            - name: CPUS
              valueFrom:
                resourceFieldRef: {resource: limits.cpu, divisor: "1"}
          resources:
            # One worker for each CPU. Raise the memory with them.
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scenarios, mountPath: /scenarios, readOnly: true}
            - {name: results, mountPath: /results}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # For the dummy credentials that workers are given.
        - name: tmp
          emptyDir: {}
        - name: scenarios
          configMap: {name: soaksim-scenarios}
        - name: results
          persistentVolumeClaim: {claimName: soaksim-results}
