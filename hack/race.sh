#!/usr/bin/env bash
# Runs the race detector on the packages that share state between goroutines.
set -euo pipefail
go=${GO:-go}

# Iterations are played in child processes, whose output is shown only if they die. So a race must end its process.
# The detector's default pause at exit would add a second for each child.
export GORACE="halt_on_error=1 atexit_sleep_ms=0"

"$go" test -race ./sim ./fakecloud/live ./runtime ./soaktest ./internal/bundled ./internal/cloud/... ./internal/iteration/...

# These tests are what exercises internal/worker and internal/controller, and the API server model under a real manager.
"$go" test -race -timeout 20m ./soak -ginkgo.label-filter='!bulk'
echo 'NOT TESTED FOR RACES: the tests of package soak that are labelled "bulk". make test runs them without the detector.'
