#!/usr/bin/env bash
# Builds for Windows through CMake, with both ABIs, and runs the results under Wine.
# $2 is the folder that prepare.sh filled.
set -euo pipefail
source .ci/programs.sh

export WINEPREFIX=$2/wine WINEDEBUG=-all,err+all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d'
export LIB=$2/sdk INCLUDE='/usr/include/wine/wine/msvcrt;/usr/include/wine/wine/windows'
export CL='/GS- /D_UCRT' CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=lld-link
export CC_x86_64_pc_windows_msvc=$PWD/.ci/windows/sdk/clang-cl AR_x86_64_pc_windows_msvc=llvm-lib
msvc=.ci/windows/msvc.cmake mingw=.ci/windows/mingw.cmake
readers=(-DBOXBONE_FBX=ON -DBOXBONE_MESHOPT=ON)

# Started by a test, Wine's services would hold that test's output open.
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot >/dev/null 2>&1

check_dll() {
  llvm-readobj --coff-exports "$1/bin/boxbone.dll" | sed -n 's/^ *Name: \(.\)/\1/p' | sort |
    diff - <(cc -E -P include/boxbone.h | grep -o 'bxb_[a-z0-9_]*(' | tr -d '(' | sort -u)
}

check_demo() {
  wine "$scratch/c/example_demo-boxbone.exe" | grep -E 'decode time +[1-9]'
}

check_command() (
  mkdir "$scratch/clips"
  cp tests/import/files/{arm.bvh,wave.gltf,cases/meshopt.glb} ffi-tests/compat/v1/slide.bvh \
    "$scratch/clips"
  cp tests/import/files/wave.fbx "$scratch/clips/take.fbx"
  cd "$scratch/clips"
  "$linux/boxbone" compress ./*.bvh wave.gltf meshopt.glb take.fbx --output expected
  # Windows shells expand no pattern, and there ARM.BVH is the same file as arm.bvh.
  wine "$1" compress '*.bvh' ARM.BVH wave.gltf meshopt.glb take.fbx --output found
  diff --recursive --exclude=.boxbone --report-identical-files expected found
  rm slide.bvh
  wine "$1" compress arm.bvh --output found --prune --verbose 2>&1 | grep -F 'up to date'
  [ ! -e found/slide.bxb ]
  wine "$1" verify found/arm.bxb arm.bvh
  # The command and the library each keep their own debug information.
  llvm-readobj --coff-debug-directory "$1" | grep -F boxbone-cli.pdb
)

echo "-- Microsoft's ABI"
install_with $msvc "$scratch/msvc" "${readers[@]}"
export WINEPATH=$scratch/msvc/bin
check_dll "$scratch/msvc"
run_programs $msvc "$scratch/msvc" "$scratch/c" -DLANGUAGES=C -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_C_FLAGS_RELEASE=/Od
check_demo
compare_with_linux wine c/c_same_bytes-boxbone.exe
check_command "$scratch/msvc/bin/boxbone.exe"

echo "-- C++ from MinGW, against that DLL"
run_programs $mingw "$scratch/msvc" "$scratch/cpp" -DLANGUAGES=CXX -DLIBRARIES=boxbone

echo "-- MinGW"
# conda-forge has no standard library for this target, so it is built from its source. That needs
# RUSTC_BOOTSTRAP, which would make other builds in the same folder start over.
RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind CARGO_PROFILE_DEV_OPT_LEVEL=0 \
  CARGO_TARGET_DIR=$CARGO_TARGET_DIR/own-std \
  install_with $mingw "$scratch/mingw" -DBOXBONE_CLI=OFF "${readers[@]}"
export WINEPATH=$scratch/mingw/bin
check_dll "$scratch/mingw"
cmake -S packaging/consumers/find_package -B "$scratch/consumer" --toolchain "$PWD/$mingw" \
  -Dboxbone_DIR="$scratch/mingw/lib/cmake/boxbone"
cmake --build "$scratch/consumer"
wine "$scratch/consumer/with_shared.exe"
wine "$scratch/consumer/with_static.exe"
