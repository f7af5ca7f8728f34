#!/bin/sh
# Usage: run.sh TARGET SECONDS [libFuzzer options]
# Fuzzes one target. FUZZER names an executable that is already built.
set -eu
[ $# -ge 2 ] || { sed -n '2s/^# //p' "$0" >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
name=$1
seconds=$2
shift 2

fuzzer=${FUZZER:-$("$here/build.sh")}
corpus=$here/target/corpus/$name
mkdir -p "$corpus" "$here/target/faults"
export BOXBONE_FUZZ_TARGET="$name" BOXBONE_FUZZ_SEEDS="$corpus"
exec "$fuzzer" -max_total_time="$seconds" -timeout=120 -rss_limit_mb=2500 -max_len=4096 \
    -print_final_stats=1 -artifact_prefix="$here/target/faults/$name-" "$@" "$corpus"
