#!/usr/bin/env bash
# Takes the measurements of docs/performance.md. The argument is the commit of the release that shrinking is compared with.
# The Makefile names the variables that it reads.
set -euo pipefail
release=$1
go=${GO:-go}
root=$PWD
work=$root/bin/bench
rounds=()
[[ -z ${ROUNDS:-} ]] || rounds=(-rounds "$ROUNDS")
rm -rf "$work"
mkdir -p "$work"
trap 'rm -rf "$work"' EXIT

# in_both_builds PACKAGE [FLAG...] builds a benchmark as it is and instrumented, and runs each.
in_both_builds() {
  "$go" build -o "$work/plain" "$1"
  "$root/bin/soaksim" build -o "$work/instrumented" "$1"
  for build in plain instrumented; do
    printf '\n== %s, in the %s build\n' "$part" "$build"
    "$work/$build" ${rounds[@]+"${rounds[@]}"} "${@:2}"
  done
}

for part in ${PARTS:-verdict shrinking speed}; do
  case $part in
    verdict) in_both_builds ./hack/bench ;;
    shrinking)
      printf '\n== %s, against %s, which has only the plain build\n' "$part" "${release:0:7}"
      package=cmd/bench/shrinking
      mkdir "$work/release"
      git archive "$release" | tar -x -C "$work/release"
      cp -R "examples/crossplane/$package" "$work/release/examples/crossplane/$package"
      "$go" -C "$work/release/examples/crossplane" build -o "$work/released" "./$package"
      "$go" -C examples/crossplane run "./$package" -against "$work/released" ${rounds[@]+"${rounds[@]}"}
      ;;
    speed)
      KUBEBUILDER_ASSETS=$("$go" run ./hack/envtest-path)
      export KUBEBUILDER_ASSETS
      read -ra flags <<<"${BENCHFLAGS:-}"
      (cd examples/crossplane && in_both_builds ./cmd/bench ${flags[@]+"${flags[@]}"})
      ;;
    *)
      echo "bench: there is no part \"$part\"; the parts are verdict, shrinking and speed" >&2
      exit 2
      ;;
  esac
done
