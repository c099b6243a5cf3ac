#!/usr/bin/env bash
# Lints the modules given, with hack/headerlint and with the command in GOLANGCI_LINT.
set -euo pipefail
read -ra linter <<<"$GOLANGCI_LINT"

git ls-files -z --cached --others --exclude-standard "*.go" | xargs -0 "${GO:-go}" run ./hack/headerlint

# golangci-lint caches findings with their absolute paths. A cache shared with another checkout, or kept by one that has
# moved, makes it look for nolint comments in files that are gone. So each location has a cache of its own.
location=$(pwd | cksum)
export GOLANGCI_LINT_CACHE=$PWD/bin/lint-cache/${location%% *}

# It also keys its cache by the go.mod where it starts, and so would analyse the same dependencies once for each module.
# Starting here, in a workspace of one module, shares that work and keeps the module's own versions.
workspaces=$(mktemp -d)
trap 'rm -rf "$workspaces"' EXIT
for module in "$@"; do
  GOWORK=$(mktemp -d "$workspaces/XXXXXX")/go.work
  export GOWORK
  "${GO:-go}" work init "$PWD/$module"
  "${linter[@]}" run "./$module/..."
done
