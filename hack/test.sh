#!/usr/bin/env bash
# Runs the tests of the Go modules given as arguments, and then those of the instrumented build. Two groups of tests need a
# program besides Go: kube-controller-manager and Chromium. If it is missing, the group
# is skipped, and the script says so in its last lines, where that is easily seen.
# With CI set, a missing Chromium fails the tests instead.
set -euo pipefail
go=${GO:-go}
left_out=()

KUBEBUILDER_ASSETS=$("$go" run ./hack/envtest-path)
export KUBEBUILDER_ASSETS
[[ -x $KUBEBUILDER_ASSETS/kube-controller-manager ]] ||
  left_out+=("the Job's retries under the real Job controller: these envtest binaries have no kube-controller-manager (conda-forge's do)")

CHROMIUM=${CHROMIUM:-$(command -v chromium chromium-browser google-chrome google-chrome-stable chrome | head -n 1 || true)}
export CHROMIUM
if [[ -z $CHROMIUM && -z ${CI:-} ]]; then
  export SOAKSIM_NO_BROWSER=1
  left_out+=("report.html in a browser: install Chromium, or set CHROMIUM to its path")
fi

for module in "$@"; do
  "$go" -C "$module" test -timeout 20m ./...
done
"$go" run ./cmd/soaksim test -timeout 20m ./soak/builds
echo "NOT TESTED: other people's controllers, and other versions of the libraries: run make field"
for part in ${left_out[@]+"${left_out[@]}"}; do
  echo "NOT TESTED: $part"
done
