#!/bin/sh
# Builds the fuzzer with coverage counters and AddressSanitizer, and prints its path.
set -eu
cd "$(dirname "$0")"

# Naming the target keeps these flags away from build scripts.
host=$(rustc --print host-tuple)
RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zsanitizer=address -Cpasses=sancov-module \
-Cllvm-args=-sanitizer-coverage-level=3 \
-Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
-Cllvm-args=-sanitizer-coverage-pc-table \
-Cllvm-args=-sanitizer-coverage-trace-compares \
-Cllvm-args=-asan-instrumentation-with-call-threshold=500" \
    cargo build --target "$host" --target-dir target
echo "$PWD/target/$host/debug/boxbone-fuzz"
