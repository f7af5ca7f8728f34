#!/bin/sh
# Builds Boxbone and installs it into a prefix. Honours DESTDIR and CARGO_TARGET_DIR.
set -eu

case "${1-}" in
  "" | -*)
    echo "usage: $0 PREFIX [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac
if ! command -v cmake >/dev/null; then
  echo "$0: installing needs CMake 3.21 or later, and cmake is not on the PATH" >&2
  exit 1
fi
prefix=$1
shift

source=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
cargo_folder=${CARGO_TARGET_DIR:-$source/target}
# A new folder each time, so that no option of an earlier run lingers. Cargo's work is kept.
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT

cmake -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib \
  -DBOXBONE_CARGO_TARGET_DIR="$cargo_folder" "$@"
cmake --build "$build" --config Release
cmake --install "$build" --config Release --prefix "$prefix"
