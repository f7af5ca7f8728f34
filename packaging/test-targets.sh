#!/bin/sh
# Checks what CMake tells Cargo for macOS and Android, whose own tools are not at hand. A script
# stands in for Cargo and lipo, and records how it was called. Needs cmake, make and clang.
set -eu

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset RUSTFLAGS
cat >record <<END
#!/bin/sh
{ echo "\$*"; env; } >>"$scratch/calls"
END
chmod +x record

# The build fails once it looks for the products that the stand-in did not make.
configure_and_build() {
  rm -rf build calls
  cmake -S "$checkout" -B build --no-warn-unused-cli -DCMAKE_C_COMPILER=clang -DBOXBONE_CLI=OFF \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DBOXBONE_CARGO_TARGET_DIR=/built \
    -DBOXBONE_CARGO="$scratch/record" -DBOXBONE_LIPO="$scratch/record" "$@"
  cmake --build build --target boxbone_cargo 2>&1 | grep -F 'Error copying'
}

expect() {
  grep -qF -e "$1" calls || { echo "Cargo was not given: $1" >&2 && exit 1; }
}

macos() {
  configure_and_build -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_C_COMPILER_WORKS=ON \
    -DCMAKE_INSTALL_NAME_TOOL=true -DCMAKE_OSX_SYSROOT="$scratch" "$@"
}

macos -DCMAKE_OSX_ARCHITECTURES=x86_64 -DCMAKE_OSX_DEPLOYMENT_TARGET=12.0
expect 'build --target x86_64-apple-darwin --locked'
expect MACOSX_DEPLOYMENT_TARGET=12.0

macos -DCMAKE_OSX_ARCHITECTURES='arm64;x86_64'
expect 'build --target aarch64-apple-darwin --target x86_64-apple-darwin --locked'
expect '-create /built/aarch64-apple-darwin/release/libboxbone.a /built/x86_64-apple-darwin/release/'

# The NDK's toolchain file sets these variables.
android() {
  configure_and_build -DCMAKE_SYSTEM_NAME=Linux -DBOXBONE_RUST_TARGET=aarch64-linux-android \
    -DCMAKE_C_COMPILER_TARGET=aarch64-none-linux-android24 -DCMAKE_SYSROOT="$scratch"
}

target=--target=aarch64-none-linux-android24
android
expect "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$(command -v clang)"
expect "android.rustflags=['-Clink-arg=$target','-Clink-arg=--sysroot=$scratch']"
expect "CFLAGS_aarch64_linux_android='$target' '--sysroot=$scratch'"

export RUSTFLAGS=-Cdebuginfo=1
android
expect "RUSTFLAGS=-Cdebuginfo=1 -Clink-arg=$target -Clink-arg=--sysroot=$scratch"
