# Debian's Clang and wasi-libc. Debian's wasm-ld is too old for Rust's objects, so WASM_LD names
# another. It has no C++ library.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "--sysroot=/usr -isystem /usr/include/wasm32-wasi")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=$ENV{WASM_LD} -Wl,-z,stack-size=1048576")
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings "${CMAKE_CURRENT_LIST_DIR}/run.mjs")
set(BOXBONE_RUST_TARGET wasm32-unknown-unknown CACHE STRING "")
