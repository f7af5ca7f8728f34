#!/bin/sh
# Packs an installation as FOLDER/boxbone-VERSION-SYSTEM-MACHINE.tar.gz, and prints that path.
set -eu

case "${1-}" in
  "" | -*)
    echo "usage: $0 FOLDER [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac
folder=$1
shift

platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
for option in "$@"; do
  case "$option" in -DBOXBONE_RUST_TARGET=?*) platform=${option#*=} ;; esac
done

mkdir -p -- "$folder"
# Beside the result, so that the finished file arrives in one rename.
stage=$(mktemp -d "$folder/.stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
DESTDIR='' "$(dirname -- "$0")/install.sh" "$stage/prefix" "$@" >&2

version=$(find "$stage/prefix" -name boxbone.pc -exec sed -n 's/^Version: //p' {} +)
name=boxbone-$version-$platform
mv "$stage/prefix" "$stage/$name"
tar -czf "$stage/$name.tar.gz" -C "$stage" "$name"
mv "$stage/$name.tar.gz" "$folder"
echo "$folder/$name.tar.gz"
