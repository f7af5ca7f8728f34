#!/bin/sh
# Builds and runs the Bullet example. It needs a C++ compiler, pkg-config and Bullet.
set -eu

if [ $# -ne 1 ] || [ ! -f "$1/libboxbone.a" ]; then
  echo "usage: $0 FOLDER, where FOLDER holds libboxbone.a (such as target/release)" >&2
  exit 2
fi
if ! bullet=$(pkg-config --cflags --libs bullet); then
  echo "$0: pkg-config cannot find Bullet; on Debian, install pkg-config and libbullet-dev" >&2
  exit 1
fi

here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# As system headers, Bullet's are not held to these warnings.
bullet=$(echo "$bullet" | sed -E 's/(^| )-I/\1-isystem /g')
# shellcheck disable=SC2086 # $bullet is a list of flags.
"${CXX:-c++}" -std=c++17 -O2 -Wall -Wextra -Werror -pedantic -I "$here/../../include" \
  "$here/falling_bodies.cpp" $bullet "$1/libboxbone.a" -ldl -pthread -o "$scratch/falling_bodies"
"$scratch/falling_bodies"
