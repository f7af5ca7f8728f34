#!/bin/sh
# Makes a manylinux2014 wheel, an sdist and a tarball in FOLDER. All run with glibc 2.17 or later.
#
# CC and CXX name compilers for that glibc, by default those of conda-forge's gxx_impl_linux-64 with
# sysroot_linux-64=2.17. Also needs binutils, and from pip hatchling, wheel, auditwheel and patchelf.
set -eu

case "${1-}" in
  "" | -*)
    echo "usage: $0 FOLDER [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac
mkdir -p -- "$1"
folder=$(CDPATH='' cd -- "$1" && pwd)
shift
cd -- "$(dirname -- "$0")/.."

machine=$(uname -m)
export CC="${CC:-$machine-conda-linux-gnu-cc}" CXX="${CXX:-$machine-conda-linux-gnu-c++}"
if ! linker=$(command -v "$CC"); then
  echo "$0: $CC is not on the PATH; set CC and CXX to compilers for glibc 2.17" >&2
  exit 1
fi
export "CARGO_TARGET_$(echo "$machine" | tr '[:lower:]' '[:upper:]')_UNKNOWN_LINUX_GNU_LINKER=$linker"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The symbol versions that are past manylinux2014's.
too_new='GLIBC_2\.(1[89]|[2-9][0-9])|GLIBCXX_3\.4\.[2-9][0-9]|CXXABI_1\.3\.([89]|[1-9][0-9])'

# conda-forge's compilers write their own folder into every file's search path.
finish() {
  patchelf --remove-rpath "$1"
  needs=$(readelf --wide --dynamic --version-info "$1")
  if echo "$needs" | grep -E "$too_new" >&2; then
    echo "$0: ${1##*/} would not run on every Linux with glibc 2.17" >&2
    exit 1
  fi
}

python3 -m hatchling build --directory "$stage/python"
python3 -m wheel unpack "$stage"/python/*.whl --dest "$stage/wheel"
finish "$stage"/wheel/*/boxbone/libboxbone.so
python3 -m wheel pack "$stage"/wheel/* --dest-dir "$stage/python"
auditwheel repair --only-plat --plat "manylinux2014_$machine" --wheel-dir "$stage/finished" \
  "$stage"/python/*.whl

tarball=$(packaging/tarball.sh "$stage/finished" \
  -DBOXBONE_CARGO_PROFILE="${BOXBONE_CARGO_PROFILE:-release}" "$@")
mkdir "$stage/prefix"
tar -xzf "$tarball" -C "$stage/prefix"
for file in "$stage"/prefix/*/lib/libboxbone.so.*.* "$stage"/prefix/*/bin/boxbone; do
  if [ -e "$file" ]; then finish "$file"; fi
done
tar -czf "$tarball" -C "$stage/prefix" "$(ls "$stage/prefix")"

mv "$stage"/python/*.tar.gz "$stage"/finished/* "$folder"
