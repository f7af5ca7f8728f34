#!/bin/sh
# `benchmark.sh LIBRARY OUTPUT` links benches/levels.c for Node, with the Rust on the PATH.
set -eu
clang --target=wasm32-wasi --sysroot=/usr -isystem /usr/include/wasm32-wasi -O2 -Iinclude \
  -fuse-ld="$(rustc --print sysroot)/lib/rustlib/x86_64-unknown-linux-gnu/bin/gcc-ld/wasm-ld" \
  -Wl,-z,stack-size=1048576,--strip-all benches/levels.c "$1" -o "$2"
