#!/usr/bin/env bash
# Installs the working tree both ways, by `go install` from a git URL and from an archive, and runs catalogue
# scenarios and an audit with each binary outside the checkout. With the argument `all`, it runs the whole catalogue.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

case "$#:${1:-}" in
0:) selection=(needless-halt unclosed-client --iterations 6) ;;
1:all) selection=() ;;
*)
  echo "usage: hack/check-install.sh [all]" >&2
  exit 2
  ;;
esac

module=github.com/soaksim/soaksim
go=${GO:-go}
GOOS=$("$go" env GOHOSTOS)
GOARCH=$("$go" env GOHOSTARCH)
export GOOS GOARCH
checkout=$PWD
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

die() {
  printf 'check-install: %s\n' "$1" >&2
  exit 1
}

# check BINARY VERSION runs a binary in an empty folder. The version that it prints must end in VERSION.
check() (
  cd "$(mktemp -d "$tmp/run.XXXXXX")"
  printed=$("$1" version)
  [[ $printed == *"$2 ("* ]] || die "$1 is '$printed': want version $2"
  if ! "$1" run ${selection[@]+"${selection[@]}"} >"$tmp/log"; then
    cat "$tmp/log" >&2
    die "$1 did not pass"
  fi
  [[ -s out/report.json ]] || die "$1 wrote no report"
  printf '%s: %s\n  %s\n' "${1#"$tmp"/}" "$printed" "$(tail -n 1 "$tmp/log")"

  # Neither binary's controller survives a lost reply, so its audit must fail over that.
  status=0
  "$1" audit --budget 300 >"$tmp/log" 2>&1 || status=$?
  if [[ $status != 1 ]] || ! grep -q '^leak-network-lost-create-reply' out/causes.txt; then
    cat "$tmp/log" >&2
    die "the audit by $1 exited with $status, or missed the leak"
  fi
  printf '  %s\n' "$(tail -n 1 "$tmp/log")"
)

# snapshot DIR makes a repository with the working tree in one commit, and prints that commit. Go needs a commit's whole
# history, and a branch that leads to it, which a shallow or detached checkout lacks. The same files give the same
# commit, so a second run finds it built.
snapshot() {
  local date=2026-01-01T00:00:00Z
  local git=(git --git-dir "$1" --work-tree . -c user.name=soaksim -c user.email=soaksim@example.invalid -c commit.gpgSign=false)
  git init --quiet --bare "$1" &&
    "${git[@]}" add --all &&
    GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date "${git[@]}" commit --quiet --no-verify -m snapshot &&
    "${git[@]}" rev-parse HEAD
}

version=check
archive=$(VERSION=$version hack/dist.sh)
name=$(basename "$archive" .tar.gz)
cd dist
if command -v sha256sum >/dev/null; then
  sha256sum -c "$name.tar.gz.sha256"
else
  shasum -a 256 -c "$name.tar.gz.sha256"
fi
tar -xzf "$name.tar.gz" -C "$tmp"
for file in LICENSE docs/reports.md; do
  [[ -s $tmp/$name/$file ]] || die "$archive lacks $file"
done
check "$tmp/$name/soaksim" "$version"
check "$tmp/$name/soaksim-crossplane" "$version"

cd "$checkout"
commit=$(snapshot "$tmp/soaksim.git")
cd "$tmp"
# Git takes this setting from the environment, on top of any that is there already. GONOPROXY and GONOSUMDB are what
# GOPRIVATE stands for, and would override it if the caller had set them.
n=${GIT_CONFIG_COUNT:-0}
env GIT_CONFIG_COUNT=$((n + 1)) \
  "GIT_CONFIG_KEY_$n=url.file://$tmp/soaksim.git.insteadOf" "GIT_CONFIG_VALUE_$n=https://$module" \
  GOPRIVATE="$module" GONOPROXY="$module,$("$go" env GONOPROXY)" GONOSUMDB="$module,$("$go" env GONOSUMDB)" \
  GOBIN="$tmp/go-install" "$go" install "$module/cmd/soaksim@$commit"
check "$tmp/go-install/soaksim" "${commit:0:12}"
