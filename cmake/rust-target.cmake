# Tells Cargo what CMake knows of the target: its name in Rust, and the tools that build for it.

set(BOXBONE_RUST_TARGET "$ENV{CARGO_BUILD_TARGET}" CACHE STRING "Rust's target, to cross-compile")

# Gives no target for Cargo's default, and several for a universal macOS build.
function(boxbone_rust_targets result)
  set(targets "${BOXBONE_RUST_TARGET}")
  if(NOT targets AND CMAKE_SYSTEM_NAME STREQUAL "Darwin")
    set(targets "${CMAKE_OSX_ARCHITECTURES}")
    list(TRANSFORM targets REPLACE "^arm64$" aarch64)
    list(TRANSFORM targets APPEND -apple-darwin)
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT targets)
    message(FATAL_ERROR "To cross-compile Boxbone, set BOXBONE_RUST_TARGET to Rust's name for the "
      "target, such as aarch64-unknown-linux-gnu.")
  endif()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# The flags that make the C compiler build for the target. One Clang serves many, as in the NDK.
function(boxbone_target_flags result)
  set(flags "")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
    list(APPEND flags "--target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Gives Cargo's arguments for the targets, and its environment as NAME=VALUE.
function(boxbone_cargo_settings targets arguments_result environment_result)
  set(arguments "")
  set(settings "")
  if(APPLE AND IS_DIRECTORY "${CMAKE_OSX_SYSROOT}")
    list(APPEND settings "SDKROOT=${CMAKE_OSX_SYSROOT}")
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Darwin" AND CMAKE_OSX_DEPLOYMENT_TARGET)
    list(APPEND settings "MACOSX_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET}")
  endif()

  boxbone_target_flags(flags)
  foreach(target IN LISTS targets)
    list(APPEND arguments --target "${target}")
    # Cargo finds Microsoft's tools by itself, and has a linker of its own for WebAssembly.
    if(MSVC OR target MATCHES "^wasm")
      continue()
    endif()
    string(MAKE_C_IDENTIFIER "${target}" suffix)
    string(TOUPPER "CARGO_TARGET_${suffix}_LINKER" linker)
    list(APPEND settings "${linker}=${CMAKE_C_COMPILER}" "CC_${suffix}=${CMAKE_C_COMPILER}"
      "AR_${suffix}=${CMAKE_AR}")
    if(CMAKE_CXX_COMPILER)
      list(APPEND settings "CXX_${suffix}=${CMAKE_CXX_COMPILER}")
    endif()
    if(flags)
      list(JOIN flags "' '" words)
      list(APPEND settings CC_SHELL_ESCAPED_FLAGS=1 "CFLAGS_${suffix}='${words}'"
        "CXXFLAGS_${suffix}='${words}'")
      list(JOIN flags "','-Clink-arg=" words)
      list(APPEND arguments --config "target.${target}.rustflags=['-Clink-arg=${words}']")
    endif()
  endforeach()

  # What the user has set stays.
  set(environment "")
  foreach(setting IN LISTS settings)
    string(REGEX MATCH "^[^=]+" name "${setting}")
    if(NOT DEFINED ENV{${name}})
      list(APPEND environment "${setting}")
    endif()
  endforeach()
  # Cargo ignores the `rustflags` above when this variable is set.
  if(targets AND flags AND DEFINED ENV{RUSTFLAGS} AND NOT MSVC AND NOT targets MATCHES "^wasm")
    list(JOIN flags " -Clink-arg=" words)
    list(APPEND environment "RUSTFLAGS=$ENV{RUSTFLAGS} -Clink-arg=${words}")
  endif()
  set(${arguments_result} "${arguments}" PARENT_SCOPE)
  set(${environment_result} "${environment}" PARENT_SCOPE)
endfunction()
