#!/usr/bin/env bash
# Runs scenarios on each target to which any of them applies, and exits with the
# worst status: 2, then 1, then 3. The Makefile names the variables that it reads.
# Each binary is built only when its turn comes, so that no verdict waits for a later one's libraries.
set -uo pipefail

refs=()
if [[ -e ${SCENARIO:-} ]]; then
  refs=("$SCENARIO") # One path, which may hold spaces.
elif [[ -n ${SCENARIO:-} ]]; then
  read -ra refs <<<"$SCENARIO"
fi
flags=()
[[ -z ${ITERATIONS:-} ]] || flags+=(--iterations "$ITERATIONS")
[[ -z ${SEED:-} ]] || flags+=(--seed "$SEED")
[[ -z ${STRICT:-} ]] || flags+=(--strict)

built=" "
build() { # binary what
  [[ $built != *" $1 "* ]] || return 0
  echo "Building $1, $2. With a cold Go cache this can take minutes."
  make -s --no-print-directory "$1" || exit 2
  built+="$1 "
}
build_runtime() { build bin/soaksim "the command with the bundled runtime"; }

statuses=""
soak() { # target binary scenario...
  local target=$1 binary=$2 valid
  shift 2
  valid=$("$binary" validate --target "$target" -- "$@") || exit 2
  if [[ $valid == "valid: 0 of"* ]]; then
    echo "Not applicable to $target."
    return
  fi
  "$binary" run --target "$target" --out "${OUT:-out}/$target" ${flags[@]+"${flags[@]}"} -- "$@"
  statuses+=$?
  echo
}

for target in ${TARGETS:-runtime crossplane incidents}; do
  case $target in
    runtime)
      build_runtime
      soak runtime bin/soaksim ${refs[@]+"${refs[@]}"}
      ;;
    incidents)
      build_runtime
      # This controller models single incidents, so it runs only the scenarios that name it.
      named=()
      for ref in ${refs[@]+"${refs[@]}"} $([[ -n ${SCENARIO:-} ]] || bin/soaksim list | cut -d' ' -f1); do
        if bin/soaksim show -- "$ref" | grep -E '^targets:.*incidents' >/dev/null; then named+=("$ref"); fi
      done
      if [[ ${#named[@]} -gt 0 ]]; then
        build bin/soaksim-incidents "with the controllers of single incidents"
        soak incidents bin/soaksim-incidents "${named[@]}"
      fi
      ;;
    *)
      build bin/soaksim-crossplane "with upstream Crossplane's reconciler"
      soak "$target" bin/soaksim-crossplane ${refs[@]+"${refs[@]}"}
      ;;
  esac
done

for status in 2 1; do
  [[ $statuses != *$status* ]] || exit $status
done
[[ $statuses =~ ^0+$ ]] || exit 3
