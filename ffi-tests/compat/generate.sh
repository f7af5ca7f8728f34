#!/bin/sh
# Records the current header, its layout, and stored clips and snapshots with their hashes.
#
# The files in v1 stand for programs and data that are in users' hands. Once version 1 is released
# they are never made again; a later format or header gets a folder of its own.
#
# Usage: generate.sh path/to/libboxbone.a OUTPUT_FOLDER
set -eu
library=$1
output=$2
here=$(dirname "$0")
include=$here/../../include
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

mkdir -p "$output/stored"
"$here/pin.sh" "$output"

"${CC:-cc}" -std=c99 -Wall -Wextra -Werror -ffp-contract=off -I "$include" "$here/generate.c" \
  "$library" -lm -ldl -pthread -o "$scratch/generate"
"$scratch/generate" "$output/stored" >"$output/hashes.txt"
