# What the Windows and WebAssembly stages share. They run from the root of the checkout, with the
# cross toolchain on the PATH, CARGO_TARGET_DIR set, and Linux's own build in the folder $1.

linux=$1
scratch=$CARGO_TARGET_DIR/$(basename "$(dirname "$0")")
rm -rf "$scratch"
mkdir -p "$scratch"

# `install_with TOOLCHAIN PREFIX [CMAKE_OPTION...]`. The dev profile builds far sooner.
install_with() {
  packaging/install.sh "$2" --toolchain "$PWD/$1" -DBOXBONE_CARGO_PROFILE=dev \
    -DCMAKE_INSTALL_MESSAGE=NEVER "${@:3}"
}

# `run_programs TOOLCHAIN PREFIX FOLDER [CMAKE_OPTION...]` builds the suite in FOLDER and runs it.
run_programs() {
  cmake -S ffi-tests -B "$3" --toolchain "$PWD/$1" -Dboxbone_DIR="$2/lib/cmake/boxbone" \
    -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF "${@:4}"
  cmake --build "$3" --parallel "$(nproc)"
  ctest --test-dir "$3" --parallel "$(nproc)" --output-on-failure --no-tests=error
}

# Its arguments run ffi-tests/c/same_bytes.c on the other platform.
compare_with_linux() (
  cc -std=c99 -ffp-contract=off -Iinclude ffi-tests/c/same_bytes.c "$linux/libboxbone.a" \
    -Wl,--gc-sections -lm -o "$scratch/same_bytes"
  cd "$scratch"
  rm -rf expected found
  mkdir expected found
  ./same_bytes expected
  "$@" found
  diff --recursive --report-identical-files expected found
)
