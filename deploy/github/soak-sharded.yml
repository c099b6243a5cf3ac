# Spreads a soak over several runners: by iterations for a pull request, and by wall time each night.
# Copy it to .github/workflows/, set the values under env, and make `merge` the required check.
name: soak-sharded

on:
  pull_request:
  schedule:
    - cron: 17 2 * * *

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # Your main package, which calls cli.Main with your targets.
  PACKAGE: ./cmd/soaksim
  SCENARIOS: soak/scenarios
  # The report.json of a run on your default branch, committed. Accepting a finding is then a change that gets reviewed.
  # Keep it out of SCENARIOS, where it would be read as a scenario.
  BASELINE: soak/baseline.json
  # If your go.mod replaces soaksim with a folder outside your repository, name a repository on GitHub that has a copy,
  # as OWNER/NAME, and the commit that you use. If it is private, put a token that reads it in the secret SOAKSIM_TOKEN.
  SOAKSIM_REPOSITORY: ""
  SOAKSIM_COMMIT: ""
  # Keep it well under the shards' timeout-minutes.
  NIGHTLY_FOR: 1h

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: true
      - uses: actions/checkout@v7
        if: env.SOAKSIM_REPOSITORY != ''
        with:
          repository: ${{ env.SOAKSIM_REPOSITORY }}
          ref: ${{ env.SOAKSIM_COMMIT }}
          token: ${{ secrets.SOAKSIM_TOKEN || github.token }}
          path: .soaksim
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Build
        run: |
          module=github.com/soaksim/soaksim
          if [[ -n $SOAKSIM_REPOSITORY ]]; then
            go -C "$PACKAGE" mod edit -replace "$module=$PWD/.soaksim"
          fi
          if ! go -C "$PACKAGE" list "$module/cmd/soaksim"; then
            echo "::error::soaksim was not found from PACKAGE. If go.mod takes it from outside this repository, set SOAKSIM_REPOSITORY."
            exit 1
          fi
          go -C "$PACKAGE" run "$module/cmd/soaksim" build -o "$PWD/bin/soaksim" .
      - uses: actions/upload-artifact@v7
        with:
          name: soak-binary
          path: bin
          overwrite: true
          retention-days: 7

  shard:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        # Only the length of this list matters.
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: soak-binary
          path: bin
      - name: Soak
        env:
          INDEX: ${{ strategy.job-index }}
          COUNT: ${{ strategy.job-total }}
        run: |
          # An artifact does not keep file modes.
          chmod +x bin/soaksim
          args=(--shard "$INDEX/$COUNT" --out "shards/$INDEX")
          if [[ $GITHUB_EVENT_NAME == schedule ]]; then
            # A new seed each night, which all shards and any re-run share.
            args+=(--for "$NIGHTLY_FOR" --seed "$GITHUB_RUN_NUMBER")
          fi
          status=0
          bin/soaksim run "$SCENARIOS" "${args[@]}" || status=$?
          # 1 and 3 are results. Only the merge has the baseline and every count, so it gives the verdict.
          case $status in
            1 | 3) ;;
            *) exit "$status" ;;
          esac
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: soak-shard-${{ strategy.job-index }}
          path: shards
          if-no-files-found: error
          overwrite: true
          retention-days: 7

  merge:
    needs: shard
    # A skipped job would satisfy a required check. This one runs, and fails if a shard is missing.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: soak-binary
          path: bin
      - uses: actions/download-artifact@v8
        with:
          pattern: soak-shard-*
          path: shards
          merge-multiple: true
      - name: Merge
        run: |
          chmod +x bin/soaksim
          bin/soaksim merge shards/* --baseline "$BASELINE" --out out
      - name: Publish the summary
        if: always()
        run: |
          if [[ -f out/summary.md ]]; then
            cat out/summary.md
          else
            echo "The shards were not merged: see the log."
          fi >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: soak-report
          path: out
          overwrite: true
