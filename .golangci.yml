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
        leaves:
          list-mode: lax
          files: ["${base-path}/history/*.go", "${base-path}/runtime/*.go", "${base-path}/fakecloud/*.go", "${base-path}/internal/kube/*.go", "!$test"]
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
        result:
          list-mode: lax
          files: ["${base-path}/result/*.go", "!$test"]
          allow:
            - github.com/soaksim/soaksim/history
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        scenarios:
          list-mode: lax
          files: ["${base-path}/scenarios/*.go", "!$test"]
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/result
            - github.com/soaksim/soaksim/scenarios/internal/yamltree
            - github.com/soaksim/soaksim/internal/text/literal
            - github.com/soaksim/soaksim/internal/judge/stats
            - github.com/soaksim/soaksim/internal/text/suggest
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        sim:
          list-mode: lax
          files: ["${base-path}/sim/*.go", "${base-path}/internal/fault/inject/*.go", "!$test"]
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/scenarios
            - github.com/soaksim/soaksim/sim
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        ledger:
          list-mode: lax
          files: ["${base-path}/internal/cloud/*.go", "!$test"]
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/scenarios
            - github.com/soaksim/soaksim/fakecloud$
            - github.com/soaksim/soaksim/sim
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        check:
          list-mode: lax
          files: ["${base-path}/internal/judge/check/*.go", "!$test"]
          allow:
            - github.com/soaksim/soaksim/history
            - github.com/soaksim/soaksim/result
            - github.com/soaksim/soaksim/internal/judge/explain
          deny:
            - {pkg: github.com/soaksim/soaksim, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        reports:
          list-mode: lax
          files: ["${base-path}/reports/*.go", "${base-path}/reports/internal/htmlreport/**", "!$test"]
          deny:
            - {pkg: github.com/soaksim/soaksim/soak, desc: see docs/architecture.md}
            - {pkg: github.com/soaksim/soaksim/scenarios, desc: see docs/architecture.md}
            - {pkg: k8s.io, desc: see docs/architecture.md}
            - {pkg: sigs.k8s.io, desc: see docs/architecture.md}
        harness:
          list-mode: lax
          files: ["${base-path}/soak/*.go", "${base-path}/soaktest/*.go", "${base-path}/internal/iteration/*.go", "${base-path}/internal/controller/*.go", "${base-path}/internal/worker/*.go", "!$test"]
          deny:
            - {pkg: github.com/soaksim/soaksim/runtime, desc: see docs/architecture.md}
            - {pkg: github.com/soaksim/soaksim/internal/bundled, desc: see docs/architecture.md}
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**"]
          deny:
            - {pkg: github.com/soaksim/soaksim/internal, desc: see docs/architecture.md}
        root:
          list-mode: lax
          files: ["$all", "!${base-path}/examples/**"]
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
      # Table entries must all have one signature.
      - {path: _test\.go, linters: [unparam]}
formatters:
  enable: [gofmt]
