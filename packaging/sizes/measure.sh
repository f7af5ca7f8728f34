#!/bin/sh
# `measure.sh PREFIX FOLDER` links small programs into FOLDER with the static library installed in
# PREFIX, and prints what each one gains once stripped.
set -eu

mkdir -p "$2"
for source in "$(dirname -- "$0")"/nothing.c "$(dirname -- "$0")"/../consumers/tree_and_clip.c \
  "$(dirname -- "$0")"/tree.c "$(dirname -- "$0")"/decode.c; do
  name=$(basename "$source" .c)
  "${CC:-cc}" -O2 -s -I "$1/include" "$source" "$1/lib/libboxbone.a" -Wl,--gc-sections \
    -lm -lpthread -ldl -o "$2/$name"
  gain=$(($(wc -c <"$2/$name") - $(wc -c <"$2/nothing")))
  [ "$name" = nothing ] || echo "$name: $((gain / 1000)) KB"
done
