#!/usr/bin/env bash
# Builds for WebAssembly through CMake, and runs the C suite under Node.
set -euo pipefail
source .ci/programs.sh

WASM_LD=$(rustc --print sysroot)/lib/rustlib/x86_64-unknown-linux-gnu/bin/gcc-ld/wasm-ld
export WASM_LD
toolchain=.ci/wasm/toolchain.cmake
node=(node --no-warnings "$PWD/.ci/wasm/run.mjs")

install_with $toolchain "$scratch/prefix"
# There are no threads, page protections or floating-point modes, and the pinned layouts are 64-bit.
disabled='c_host_threads;c_host_guard_pages;c_host_float_mode;c_host_float_traps'
disabled+=';c_compat_layout;c_compat_1_1'
# These import a file. host_small_stack.c makes the same calls without one.
disabled+=';c_compat_calls;c_compat_source'
run_programs $toolchain "$scratch/prefix" "$scratch/programs" -DLANGUAGES=C -DLIBRARIES=static \
  -DDISABLED="$disabled"
"${node[@]}" "$scratch/programs/example_demo-static" | grep -F 'SIMD level simd128'
compare_with_linux "${node[@]}" programs/c_same_bytes-static
