version: "2"
run:
  timeout: 15m
  relative-path-mode: cfg
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - ginkgolinter
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        # These know nothing of the rest of soaksim, nor of Kubernetes.
        foundations:
          list-mode: lax
          files:
            - "${base-path}/sim/*.go"
            - "${base-path}/history/*.go"
            - "${base-path}/fakecloud/*.go"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/internal/calls
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # These use Kubernetes, and nothing of soaksim.
        standalone:
          list-mode: lax
          files:
            - "${base-path}/runtime/*.go"
            - "${base-path}/internal/kube/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
        # Results and conventions build on the history alone.
        plain-data:
          list-mode: lax
          files:
            - "${base-path}/result/*.go"
            - "${base-path}/internal/calls/*.go"
            - "${base-path}/internal/crossplane/*.go"
            - "${base-path}/internal/judge/state/*.go"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # Formatting knows no simulation.
        text:
          list-mode: lax
          files:
            - "${base-path}/internal/text/**"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/internal/judge/stats
            - github.com/soaksim/soaksim/internal/text
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # The scenario reader and the stories import the descriptors, so those import neither.
        fault-descriptors:
          list-mode: lax
          files:
            - "${base-path}/internal/fault/*.go"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/fakecloud$
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
            - github.com/soaksim/soaksim/internal/crossplane
            - github.com/soaksim/soaksim/sim
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # Reading a scenario needs no Kubernetes library.
        scenarios:
          list-mode: lax
          files:
            - "${base-path}/scenarios/**"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
            - github.com/soaksim/soaksim/internal/fault$
            - github.com/soaksim/soaksim/internal/text
            - github.com/soaksim/soaksim/result
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # The cloud and the injector also run in real time, without a cluster.
        simulation:
          list-mode: lax
          files:
            - "${base-path}/internal/cloud/**"
            - "${base-path}/internal/fault/inject/*.go"
            - "${base-path}/internal/iteration/recording/*.go"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/fakecloud$
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
            - github.com/soaksim/soaksim/internal/cloud/httpapi
            - github.com/soaksim/soaksim/internal/cloud/transaction
            - github.com/soaksim/soaksim/internal/controller/instrument
            - github.com/soaksim/soaksim/internal/crossplane
            - github.com/soaksim/soaksim/internal/fault
            - github.com/soaksim/soaksim/internal/iteration/recording
            - github.com/soaksim/soaksim/internal/text/suggest
            - github.com/soaksim/soaksim/scenarios
            - github.com/soaksim/soaksim/sim
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # An iteration may follow the state, but not the checks. So no edit to a check can change a history.
        iteration:
          list-mode: lax
          files:
            - "${base-path}/internal/iteration/**"
            - "${base-path}/internal/controller/**"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/internal/judge/state
          deny:
            - {pkg: github.com/soaksim/soaksim/internal/judge, desc: see docs/architecture.md}
            - {pkg: github.com/soaksim/soaksim/internal/worker, desc: see docs/architecture.md}
            - {pkg: github.com/soaksim/soaksim/internal/search, desc: see docs/architecture.md}
        # A verdict comes from the history alone.
        judge:
          list-mode: lax
          files:
            - "${base-path}/internal/judge/**"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
            - github.com/soaksim/soaksim/internal/crossplane
            - github.com/soaksim/soaksim/internal/fault$
            - github.com/soaksim/soaksim/internal/judge
            - github.com/soaksim/soaksim/internal/text
            - github.com/soaksim/soaksim/result
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # Reports are made from results, without playing anything.
        reports:
          list-mode: lax
          files:
            - "${base-path}/reports/**"
            - "!$test"
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/internal/calls
            - github.com/soaksim/soaksim/internal/crossplane
            - github.com/soaksim/soaksim/internal/judge
            - github.com/soaksim/soaksim/internal/text
            - github.com/soaksim/soaksim/reports/internal
            - github.com/soaksim/soaksim/result
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        # The bundled controller gets no treatment that other controllers lack.
        harness:
          list-mode: lax
          files:
            - "${base-path}/soak/*.go"
            - "${base-path}/soaktest/*.go"
            - "${base-path}/internal/iteration/**"
            - "${base-path}/internal/controller/**"
            - "${base-path}/internal/search/**"
            - "${base-path}/internal/worker/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/soaksim/soaksim/runtime, desc: see docs/architecture.md}
            - {pkg: github.com/soaksim/soaksim/internal/bundled, desc: see docs/architecture.md}
        # The examples use only what users can.
        examples:
          list-mode: lax
          files:
            - "${base-path}/examples/**"
          deny:
            - {pkg: github.com/soaksim/soaksim/internal, desc: see docs/architecture.md}
        # Requiring these would raise the versions in users' modules.
        root:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/examples/**"
            - "!${base-path}/internal/environment/sdktest/**"
          deny:
            - {pkg: github.com/crossplane, desc: see docs/architecture.md}
            - {pkg: github.com/aws, desc: see docs/architecture.md}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, text: dot-imports}
      # Controllers still use the first version of AWS's SDK, so it is tested.
      - {path: _test\.go, linters: [staticcheck], text: aws-sdk-go is deprecated}
      # Table entries must all have one signature.
      - {path: _test\.go, linters: [unparam]}
formatters:
  enable: [gofmt]
