#!/usr/bin/env bash
# Compares the root module's exported API with that of the release whose commit is given.
# It fails on any change that could break a program written against that release.
set -euo pipefail
release=$1
go=${GO:-go}
read -ra apidiff <<<"$APIDIFF"
module=$("$go" list -m)

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "apidiff: this checkout lacks the released commit $release. In a shallow clone, run: git fetch --unshallow" >&2
  exit 2
fi

# The release is always unpacked in the same place, so that Go's build cache knows it the next time.
work=$PWD/bin/apidiff
rm -rf "$work"
mkdir -p "$work/release"
trap 'rm -rf "$work"' EXIT
git archive "$release" | tar -x -C "$work/release"
(cd "$work/release" && "${apidiff[@]}" -m -w "$work/release.api" "$module")

# apidiff exits with 0 whatever it finds, and names on standard error each internal package that it passes over.
breaks=$("${apidiff[@]}" -m -incompatible "$work/release.api" "$module" 2> >(grep -v '^Ignoring internal package' >&2))
if [[ -n $breaks ]]; then
  printf 'apidiff: these changes break programs written against %s:\n%s\n' "${release:0:7}" "$breaks" >&2
  exit 1
fi
echo "apidiff: the exported API is compatible with ${release:0:7}."
