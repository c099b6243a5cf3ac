#!/usr/bin/env bash
# Runs the parts of `make field` that are given as arguments, each with the instrumented build.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
soaksim=$root/bin/soaksim
module=github.com/soaksim/soaksim
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# run_scenarios EXAMPLE builds an example that is a command, and runs its scenarios. A warning that a seed did not
# repeat, or that a goroutine was left over, fails it too.
run_scenarios() {
  "$soaksim" build -C "examples/$1" -o "$root/bin/soaksim-$1" .
  (cd "examples/$1" && "$root/bin/soaksim-$1" run scenarios --out "$root/out/$1")
  if grep -q '"problems"' "out/$1/report.json"; then
    echo "$1 passed, but with a problem: see out/$1/report.html" >&2
    return 1
  fi
}

# expect_causes EXAMPLE BUDGET audits an example that is built, under its audit.yaml if it has one. The audit must give just
# the causes in its causes.txt, which its README traces.
expect_causes() {
  local settings=()
  [[ ! -f examples/$1/audit.yaml ]] || settings=(audit.yaml)
  (cd "examples/$1" && "$root/bin/soaksim-$1" audit ${settings[@]+"${settings[@]}"} --budget "$2" --accept causes.txt --out "$root/out/$1-audit")
  if grep -q '"unseen"\|"accepted": false\|"problems"' "out/$1-audit/report.json"; then
    echo "the audit of $1 has a problem, or other causes than examples/$1/causes.txt: see out/$1-audit/report.html" >&2
    return 1
  fi
}

# expect_undecided EXAMPLE TEXT ARGUMENT... has an example that is built make a run, which must exit with 3 and say the text.
expect_undecided() {
  local status=0
  (cd "examples/$1" && "$root/bin/soaksim-$1" run "${@:3}" --out "$tmp/undecided") | tee "$tmp/output" || status=$?
  if [[ $status != 3 ]] || ! grep -q "$2" "$tmp/output"; then
    echo "$1 should have been undecided over $2, and has exited with $status" >&2
    return 1
  fi
  echo "That run is undecided, as it must be."
}

# test_on_versions_of EXAMPLE runs soaksim's own tests of controllers on the libraries that an example requires, which
# have been compiled for that example already. It leaves the example's go.mod alone.
test_on_versions_of() {
  cp "examples/$1/go.mod" "$tmp/$1.mod"
  cp "examples/$1/go.sum" "$tmp/$1.sum"
  local flags=(-C "examples/$1" -modfile "$tmp/$1.mod" -mod mod)
  go list "${flags[@]}" -m sigs.k8s.io/controller-runtime
  "$soaksim" test "${flags[@]}" -timeout 20m "$module/soak/builds" "$module/soak/styles" -ginkgo.label-filter='!bulk'
}

for part in "$@"; do
  printf '\n== make field: %s\n' "$part"
  case $part in
  ack)
    "$soaksim" test -C examples/ack -timeout 20m ./...
    "$soaksim" build -C examples/ack -o "$root/bin/soaksim-ack" ./cmd/soaksim-ack
    expect_causes ack 800
    ;;
  provider-aws)
    run_scenarios provider-aws
    expect_causes provider-aws 800
    ;;
  provider-gitlab)
    run_scenarios provider-gitlab
    expect_undecided provider-gitlab AccessToken scenarios/never-created.yaml --target wrong-path
    expect_causes provider-gitlab 800
    ;;
  upjet)
    run_scenarios upjet
    "$soaksim" test -C examples/upjet ./...
    expect_causes upjet 400
    ;;
  oldest) test_on_versions_of provider-aws ;;
  newest)
    test_on_versions_of crossplane
    "$soaksim" test -C examples/crossplane ./plain
    ;;
  *)
    echo "make field has no part '$part': EXAMPLES takes ack, provider-aws, provider-gitlab, upjet, oldest and newest" >&2
    exit 2
    ;;
  esac
done
