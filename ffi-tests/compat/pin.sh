#!/bin/sh
# Records the current headers in a folder, as one file, with their constants,
# layouts and function types.
# Run it again after adding to the header, until that folder's version is released.
#
# Usage: pin.sh OUTPUT_FOLDER
set -eu
output=$1
here=$(dirname "$0")
include=$here/../../include
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

mkdir -p "$output"
sed -n 's/^#include "\(.*\)"$/\1/p' "$include/boxbone.h" |
  (cd "$include" && xargs sed '/^#include "/d' boxbone.h) >"$output/boxbone.h"

awk -f "$here/list_layout.awk" "$output/boxbone.h" >"$scratch/layout.c"
"${CC:-cc}" -std=c99 -I "$include" "$scratch/layout.c" -o "$scratch/layout"
"$scratch/layout" >"$output/layout.h"
