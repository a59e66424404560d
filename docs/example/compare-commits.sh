#!/usr/bin/env bash
# Builds a benchmark at two commits of this repository, and has the two take turns on the GPU. It
# writes comment.md, and exits as `warpwatch diff` does, or with 2 if a build fails.
#
#   compare-commits.sh TARGET BEFORE AFTER [options of warpwatch diff]
set -euo pipefail
target=$1 before=$2 after=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -f comment.md

build() {
  mkdir "$work/$1" && git archive "$2" | tar -x -C "$work/$1" &&
    cmake -S "$work/$1" -B "$work/$1/build" >&2 &&
    cmake --build "$work/$1/build" --target "$target" --parallel "$(nproc)" >&2
}
build before "$before" && build after "$after" || exit 2

comment=$PWD/comment.md
cd "$work"  # so that the comment names the sides by short paths
warpwatch diff "before/build/$target" "after/build/$target" -o "$comment" "${@:4}"
