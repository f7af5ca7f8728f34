#!/usr/bin/env bash
# Makes the files for old Linux systems, and tries them with the loader and libraries of glibc 2.17.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Which symbols a library needs does not depend on optimisation, and this builds far sooner.
BOXBONE_CARGO_PROFILE=dev CARGO_PROFILE_DEV_OPT_LEVEL=0 \
  packaging/manylinux.sh "$scratch" -DCMAKE_INSTALL_MESSAGE=NEVER
cp packaging/consumers/tree_and_clip.c tests/import/files/{wave.fbx,cases/meshopt.glb} \
  python/examples/readme.py "$scratch"
cd "$scratch"

cc=x86_64-conda-linux-gnu-cc
old=$($cc -print-sysroot)/lib64
with_old_glibc() {
  "$old/ld-2.17.so" --library-path "$old:$(dirname "$($cc -print-file-name=libgcc_s.so.1)"):lib" "$@"
}

tar -xzf boxbone-*-linux-x86_64.tar.gz --strip-components=1
$cc -Iinclude tree_and_clip.c -Llib -lboxbone -o with_shared
$cc -Iinclude tree_and_clip.c lib/libboxbone.a -lm -lpthread -ldl -o with_static
with_old_glibc ./with_shared
with_old_glibc ./with_static
with_old_glibc bin/boxbone compress wave.fbx meshopt.glb

pip install --quiet --no-deps --target site boxbone-*manylinux2014_x86_64*.whl
PYTHONPATH=site python readme.py | grep -Fx 1.500
with_old_glibc --list site/boxbone/libboxbone.so
# No file looks for libraries in a folder of the machine that built it.
[ -z "$(for file in bin/boxbone {lib,site/boxbone}/libboxbone.so; do
  patchelf --print-rpath "$file"
done)" ]
