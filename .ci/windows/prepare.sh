#!/usr/bin/env bash
# `prepare.sh FOLDER` makes FOLDER/sdk, which stands in for Microsoft's SDK, and the Wine prefix
# FOLDER/wine. It also gives the Rust on the PATH what it lacks to build its library for MinGW.
set -euo pipefail
sources=$(cd "$(dirname "$0")/sdk" && pwd)
mkdir -p "$1/sdk"
cd "$1/sdk"

imports=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
for name in advapi32 bcrypt dbghelp kernel32 ntdll userenv ws2_32; do
  ln -sf "$imports/lib$name.a" "$name.lib"
done
ln -sf "$(command -v clang)" clang-cl
clang --target=x86_64-pc-windows-msvc -O1 -c "$sources"/{runtime,start,cxx}.c
: >empty.cpp
printf 'LIBRARY ntdll.dll\nEXPORTS\n__chkstk\n' >stack.def
llvm-dlltool -m i386:x86-64 -d stack.def -l stack.lib
llvm-lib /out:msvcrt.lib runtime.o start.o cxx.o stack.lib "$imports/libucrtbase.a"
# Linkers ask for these two, but nothing in them is used.
llvm-lib /out:oldnames.lib stack.lib
llvm-lib /out:legacy_stdio_definitions.lib stack.lib

export WINEPREFIX=${PWD%/sdk}/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
if [ ! -d "$WINEPREFIX/drive_c/windows/system32" ]; then
  wineboot --init >/dev/null 2>&1
  wineserver --wait
fi
x86_64-w64-mingw32-gcc-posix -shared "$sources/random.c" \
  -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

rustlib=$(rustc --print sysroot)/lib/rustlib
mkdir -p "$rustlib/x86_64-pc-windows-gnu/lib"
for name in rsbegin rsend; do
  RUSTC_BOOTSTRAP=1 rustc --target x86_64-pc-windows-gnu --emit=obj -Cpanic=abort \
    "$rustlib/src/rust/library/rtstartup/$name.rs" -o "$rustlib/x86_64-pc-windows-gnu/lib/$name.o"
done
