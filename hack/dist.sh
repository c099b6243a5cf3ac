#!/usr/bin/env bash
# Writes dist/soaksim-VERSION-OS-ARCH.tar.gz, and its checksum beside it, and prints the archive's path.
# VERSION defaults to `git describe`; GOOS and GOARCH default to the host's.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

die() {
  printf 'dist: %s\n' "$1" >&2
  exit 2
}

go=${GO:-go}
os=$("$go" env GOOS)
arch=$("$go" env GOARCH)
[[ $os == linux || $os == darwin ]] || die "GOOS is $os: want linux or darwin"

version=${VERSION:-}
if [[ -z $version ]]; then
  version=$(git describe --tags --always --dirty) || die "git cannot name this tree: set VERSION"
  version=${version//\//-}
fi
# The version becomes part of a file name and of the linker's command line.
[[ $version =~ ^[A-Za-z0-9][A-Za-z0-9._+-]*$ ]] || die "the version is '$version': want letters and digits, and . _ + - after the first"

name=soaksim-$version-$os-$arch
mkdir -p dist
# Staged inside dist, so that the finished files appear by a rename.
stage=$(mktemp -d "$PWD/dist/.stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
umask 022
mkdir "$stage/$name"

# Only the linker sees these flags, so the build cache of an ordinary build serves. Stack traces need no debug data.
ldflags="-s -w -X github.com/soaksim/soaksim/cli.version=$version"
"$go" build -ldflags "$ldflags" -o "$stage/$name/soaksim" ./cmd/soaksim
"$go" -C examples/crossplane build -ldflags "$ldflags" -o "$stage/$name/soaksim-crossplane" ./cmd/soaksim-crossplane
cp -R LICENSE CONTRIBUTING.md docs "$stage/$name"
if [[ -f README.md ]]; then
  cp README.md "$stage/$name"
fi

cd "$stage"
# Without COPYFILE_DISABLE, macOS adds a ._ file for each file's extended attributes.
COPYFILE_DISABLE=1 tar -czf "$name.tar.gz" "$name"
if command -v sha256sum >/dev/null; then
  sha256sum "$name.tar.gz"
else
  shasum -a 256 "$name.tar.gz"
fi >"$name.tar.gz.sha256"
mv "$name.tar.gz" "$name.tar.gz.sha256" ..
echo "dist/$name.tar.gz"
