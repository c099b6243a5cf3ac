# Gates pull requests on a soak. Copy it to .github/workflows/, and set the values under env.
name: soak

on: pull_request

permissions:
  contents: read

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

defaults:
  run:
    shell: bash

jobs:
  soak:
    runs-on: ubuntu-latest
    timeout-minutes: 60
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
      - name: Soak
        # Shorter than the job's, to leave time for the upload.
        timeout-minutes: 30
        # With exec, the signal at a time-out reaches soaksim, which writes a partial report.
        run: exec bin/soaksim run "$SCENARIOS" --baseline "$BASELINE" --out out
      - name: Publish the summary
        if: always()
        run: |
          if [[ -f out/summary.md ]]; then
            cat out/summary.md
          else
            echo "The soak wrote no report: see the log."
          fi >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: soak-report
          path: out
          overwrite: true
