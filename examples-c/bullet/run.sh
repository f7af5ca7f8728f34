#!/bin/sh
# Builds and runs the Bullet programs, in single and double precision. It needs a C++ compiler,
# pkg-config and Bullet. CXXFLAGS is passed on.
set -eu

if [ $# -lt 1 ] || [ ! -f "$1/libboxbone.a" ]; then
  echo "usage: $0 FOLDER [cases|falling_bodies], where FOLDER holds libboxbone.a" >&2
  exit 2
fi
if ! pkg-config --exists bullet; then
  echo "$0: pkg-config cannot find Bullet; on Debian, install pkg-config and libbullet-dev" >&2
  exit 1
fi

here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for package in bullet bullet-float64; do
  if ! pkg-config --exists $package; then
    echo "$0: not run in double precision, because pkg-config cannot find $package" >&2
    continue
  fi
  # As system headers, Bullet's are not held to these warnings.
  bullet=$(pkg-config --cflags --libs $package | sed -E 's/(^| )-I/\1-isystem /g')
  for program in ${2:-cases falling_bodies}; do
    # shellcheck disable=SC2086 # $bullet and $CXXFLAGS are lists of flags.
    "${CXX:-c++}" -std=c++17 -O2 -Wall -Wextra -Werror -pedantic ${CXXFLAGS:-} -I "$here/../../include" \
      "$here/$program.cpp" $bullet "$1/libboxbone.a" -ldl -pthread -o "$scratch/$program"
    "$scratch/$program"
  done
done
