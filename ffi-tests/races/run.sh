#!/bin/sh
# Runs the threads example under Helgrind, which watches the library's own code too. First it checks
# that Helgrind does report a race there.
#
# Usage: run.sh FOLDER, where FOLDER holds libboxbone.a
set -eu
library=$1/libboxbone.a
root=$(dirname "$0")/../..
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

RACE=99
under_helgrind() {
  "${CXX:-c++}" -std=c++17 -O1 -g -Wall -Wextra -Werror -I "$root/include" "$root/$1" "$library" \
    -ldl -pthread -o "$scratch/program" || return
  # Without fair scheduling, one worker could take nearly every job.
  valgrind --quiet --tool=helgrind --fair-sched=yes --history-level=approx \
    --error-exitcode=$RACE "$scratch/program"
}

status=0
under_helgrind ffi-tests/races/racing_jobs.cpp 2>"$scratch/log" || status=$?
if [ $status -ne $RACE ] || ! grep -A8 'Possible data race' "$scratch/log" | grep -q bxb_tree_set_user_data; then
  cat "$scratch/log" >&2
  echo "$0: Helgrind missed the deliberate race" >&2
  exit 1
fi
under_helgrind examples-c/threads.cpp
