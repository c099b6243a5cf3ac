#!/usr/bin/env bash
# Runs the parts of `make field` that are given as arguments, each with the instrumented build.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
soaksim=$root/bin/soaksim
module=github.com/soaksim/soaksim
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# run_scenarios EXAMPLE [TARGET...] builds an example that is a command, and runs its scenarios on its default target and
# on those given. A warning that a seed did not repeat, or that a goroutine was left over, fails it too.
run_scenarios() {
  "$soaksim" build -C "examples/$1" -o "$root/bin/soaksim-$1" .
  local target out
  for target in "" "${@:2}"; do
    out=out/$1${target:+-$target}
    (cd "examples/$1" && "$root/bin/soaksim-$1" run scenarios ${target:+--target "$target"} --out "$root/$out")
    if grep -q '"problems"' "$out/report.json"; then
      echo "$1 passed, but with a problem: see $out/report.html" >&2
      return 1
    fi
  done
}

# expect_causes EXAMPLE BUDGET [TARGET] audits an example that is built, under its audit.yaml if it has one. The audit must
# give just the causes in its causes.txt, or for another than the default target in causes-TARGET.txt. Its README traces them.
expect_causes() {
  local settings=() causes=causes${3:+-$3}.txt out=out/$1${3:+-$3}-audit
  [[ ! -f examples/$1/audit.yaml ]] || settings=(audit.yaml)
  (cd "examples/$1" && "$root/bin/soaksim-$1" audit ${settings[@]+"${settings[@]}"} ${3:+--target "$3"} --budget "$2" --accept "$causes" --out "$root/$out")
  if grep -q '"unseen"\|"accepted": false\|"problems"' "$out/report.json"; then
    echo "the audit of $1 has a problem, or other causes than examples/$1/$causes: see $out/report.html" >&2
    return 1
  fi
}

# expect_create_loop CASE replays a case of provider-aws's create-loop. It must have the signs of the incident, in their order.
expect_create_loop() {
  local signs='sets external-create-succeeded.*kube.status Distribution/site  Conflict.*GetDistribution [^ ]*  NotFound'
  signs+='.*sets external-create-pending.*CreateDistribution  AlreadyExists.*sets external-create-failed'
  (cd examples/provider-aws && "$root/bin/soaksim-provider-aws" replay scenarios/create-loop.yaml --target cloudfront --case "$1" --all) >"$tmp/story"
  if ! tr '\n' ' ' <"$tmp/story" | grep -E "$signs" >/dev/null; then
    cat "$tmp/story"
    echo "create-loop/$1 lacks the signs of the incident" >&2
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
    # It soaks EC2 without the KMS controller's source.
    SOAKSIM_ACK_KMS_DIR=$tmp "$root/bin/soaksim-ack" run examples/ack/scenarios/clean.yaml --iterations 5 --out "$tmp/ec2-alone"
    expect_causes ack 800
    expect_causes ack 800 ack-kms
    ;;
  provider-aws)
    run_scenarios provider-aws cloudfront kms iam
    expect_create_loop name-applied-again
    expect_create_loop conflict-and-lag
    for target in "" cloudfront kms iam; do
      expect_causes provider-aws 800 "$target"
    done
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
