#!/bin/sh
# Tries every way of installing Boxbone from an empty folder outside the checkout. Linux only.
#
# Needs git, cmake, make, pkg-config, binutils, gcc, clang and lld. CC names the usual C compiler.
# BOXBONE_CARGO_PROFILE=dev makes the tarball sooner than the default, release.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
profile=${BOXBONE_CARGO_PROFILE:-release}
# The checkout's own build serves, if it is up to date.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$checkout/target}"
unset LD_LIBRARY_PATH
cc=${CC:-cc}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# Runs a step with its output held back unless it fails.
step() {
  title=$1
  shift
  set +e
  (set -e && "$@") >step.log 2>&1
  status=$?
  set -e
  if [ "$status" -ne 0 ]; then
    cat step.log >&2
    fail "$title"
  fi
  echo "ok: $title"
}

# A repository of the files as they are now, committed or not. They keep their times, for Cargo.
make_repository() {
  mkdir repository
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --ignore-failed-read -T - -cf - | tar -C repository -xf -
  git -C repository init --quiet --initial-branch=main
  git -C repository add --all
  git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm snapshot
  cp -R repository/packaging/consumers .
}

unpack_tarball() {
  tarball=$(repository/packaging/tarball.sh dist -DBOXBONE_CARGO_PROFILE="$profile")
  mkdir "$prefix"
  tar -xzf "$tarball" -C "$prefix" --strip-components=1
  diff -r repository/include "$prefix/include"
  readelf -d "$prefix/lib/libboxbone.so" | grep -F 'soname: [libboxbone.so.1]'
  if grep -rIl "$scratch" "$prefix"; then fail "these files name the place of the build"; fi
}

check_exports() {
  "$cc" -E -P "$prefix/include/boxbone.h" | grep -o 'bxb_[a-z0-9_]*(' | tr -d '(' | sort -u >declared
  grep -qx bxb_version declared
  nm -D --defined-only "$prefix/lib/libboxbone.so" | awk '{ print $3 }' | sort | diff declared -
  nm -g --defined-only "$prefix/lib/libboxbone.a" | awk 'NF == 3 { print $3 }' | sort | diff declared -
}

# packaging/notices/generate.sh brings the notices up to date.
check_notices() {
  notices=$prefix/share/doc/boxbone/THIRD-PARTY-NOTICES.txt
  grep -F 'Arseny Kapoulkine' "$notices"
  cargo tree --locked --manifest-path repository/cli/Cargo.toml --all-features --edges normal \
    --prefix none | awk '$1 !~ /^boxbone/ { print "  " $1, substr($2, 2) }' >crates
  grep ufbx crates
  if grep -vxFf "$notices" crates; then fail "these crates have no notice"; fi
}

nothing_asserts() {
  nm --undefined-only "$prefix/lib/libboxbone.a" "$prefix/bin/boxbone" >needed
  grep -w malloc needed
  if grep assert needed; then fail "a C or C++ assert could abort the host"; fi
}

old_cpp_is_told() {
  if c++ -std=c++14 -fsyntax-only -I "$prefix/include" consumers/wrapper.cpp 2>message; then
    fail "the wrapper compiles as C++14"
  fi
  grep -m 1 'error' message | grep -F 'needs C++17'
}

# Runs the two programs in a folder, and checks which library each one got.
run_both() {
  "$1/with_shared"
  "$1/with_static"
  readelf -d "$1/with_shared" | grep -F '[libboxbone.so.1]'
  if readelf -d "$1/with_static" | grep libboxbone; then fail "the static program is not"; fi
}

with_cmake() {
  project=$1
  shift
  rm -rf "$project"
  cmake -S "consumers/$project" -B "$project" "$@"
  cmake --build "$project" --parallel 2
  run_both "$project"
}

# The flags that pkg-config prints are meant to be split into words.
# shellcheck disable=SC2046
with_pkg_config() {
  export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
  mkdir -p pkg-config
  "$cc" consumers/tree_and_clip.c -o pkg-config/with_shared $(pkg-config --cflags --libs boxbone) \
    -Wl,-rpath,"$(pkg-config --variable=libdir boxbone)"
  "$cc" consumers/tree_and_clip.c -o pkg-config/with_static -static \
    $(pkg-config --static --cflags --libs boxbone)
  run_both pkg-config
}

link_and_run() {
  "$cc" -I "$prefix/include" "$@" -lm -lpthread -ldl -o linked
  ./linked
}

beside_rust() {
  rustc --edition 2024 --crate-type staticlib -O consumers/neighbour.rs
  link_and_run consumers/beside_rust.c "$prefix/lib/libboxbone.a" libneighbour.a
  link_and_run consumers/beside_rust.c libneighbour.a "$prefix/lib/libboxbone.a"
}

host_maths() {
  link_and_run consumers/host_maths.c "$prefix/lib/libboxbone.a"
  nm -D --undefined-only linked | grep -w sqrtf
}

# A profiler needs a symbol that says which kernel is running.
kernels_are_named() {
  for library in "$prefix/lib/libboxbone.a" "$prefix/lib/libboxbone.so"; do
    nm "$library" | grep ' t .*with_avx2.*insert_on' >/dev/null || fail "$library names no kernel"
  done
}

# Rust's backtrace printer, or code that a program does not call, would add over 200 KB.
programs_are_small() {
  repository/packaging/sizes/measure.sh "$prefix" sizes
  sizes/tree
  sizes/decode <repository/ffi-tests/compat/v1/stored/ramp.bxb
  for name in $1; do
    [ "$profile" != release ] || [ "$(wc -c <"sizes/$name")" -lt 350000 ] || fail "$name is large"
  done
}

# Nothing makes the real library panic, so a stand-in for Cargo's archive is prelinked instead.
panic_is_caught() {
  rm -rf panicking
  mkdir -p panicking/release
  rustc --edition 2024 --crate-type staticlib -O consumers/panicking.rs \
    -o panicking/release/libboxbone.a
  cmake -S repository -B panicking -DBOXBONE_CARGO=true -DBOXBONE_CLI=OFF \
    -DBOXBONE_CARGO_TARGET_DIR="$scratch/panicking" "$@"
  cmake --build panicking
  for library in libboxbone.a libboxbone.so; do
    RUST_BACKTRACE=1 link_and_run consumers/panicking.c "$scratch/panicking/$library" \
      -Wl,--gc-sections,-rpath,"$scratch/panicking" 2>message
    grep -F 'a bug in the library' message
  done
}

# Installs with the given compiler and linker, from the same build of Cargo's.
with_linker() {
  small_programs=$3
  set -- -DCMAKE_C_COMPILER="$1" -DCMAKE_LINKER="$(command -v "ld.$2")" \
    -DCMAKE_SHARED_LINKER_FLAGS="-fuse-ld=$2" -DCMAKE_EXE_LINKER_FLAGS="-fuse-ld=$2"
  prefix=$(mktemp -d "$scratch/prefix.XXXXXX")
  repository/packaging/install.sh "$prefix" -DBOXBONE_CARGO_PROFILE="$profile" "$@"
  check_exports
  with_cmake find_package -DCMAKE_PREFIX_PATH="$prefix" "$@"
  with_pkg_config
  beside_rust
  host_maths
  kernels_are_named
  panic_is_caught "$@"
  programs_are_small "$small_programs"
}

with_fetch_content() {
  with_cmake fetch_content -DBOXBONE_URL="$url"
  nm -D fetch_content/_deps/boxbone-build/libboxbone.so | grep ' T bxb_import_file'
}

without_import() {
  with_cmake subdirectory -DBOXBONE_FOLDER="$scratch/repository" -DBOXBONE_IMPORT=OFF
  if nm -D subdirectory/boxbone/libboxbone.so | grep bxb_import; then fail "import is in"; fi
}

run_command() {
  clips=$(mktemp -d ./clips.XXXXXX)
  "$1" compress consumers/slide.bvh --output "$clips"
  "$1" verify "$clips/slide.bxb" consumers/slide.bvh
}

with_cargo_install() {
  cargo install --locked --git "$url" --root cargo-root boxbone-cli
  run_command cargo-root/bin/boxbone
}

prefix=$scratch/unpacked
url=file://$scratch/repository
step "a repository of the working tree" make_repository
step "the tarball, unpacked elsewhere" unpack_tarball
step "both libraries export the header's functions and nothing else" check_exports
step "every crate that is linked has its licence notice" check_notices
step "no assert is left in the readers" nothing_asserts
step "the wrapper says that it needs C++17" old_cpp_is_told
step "CMake gives the wrapper C++17" with_cmake wrapper -DCMAKE_PREFIX_PATH="$prefix"
step "find_package, shared and static" with_cmake find_package -DCMAKE_PREFIX_PATH="$prefix"
step "pkg-config, shared and static" with_pkg_config
step "beside a second Rust static library, in either order" beside_rust
step "the host keeps its own sqrtf" host_maths
step "the SIMD kernels have their names" kernels_are_named
step "the installed command" run_command "$prefix/bin/boxbone"
step "gcc and GNU ld" with_linker gcc bfd "tree decode"
step "clang and lld" with_linker clang lld tree
step "gcc and gold" with_linker gcc gold ""
step "what Cargo is told of other targets" repository/packaging/test-targets.sh

# Each of these compiles the library again, and is not about what the optimiser makes of it.
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/unoptimised" CARGO_PROFILE_RELEASE_OPT_LEVEL=0
step "FetchContent, shared and static" with_fetch_content
step "add_subdirectory, without the file readers" without_import
step "cargo install" with_cargo_install
