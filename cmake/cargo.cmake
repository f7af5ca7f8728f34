# The one call to Cargo.

find_program(BOXBONE_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "Cargo, from Rust 1.94 or later")
if(NOT BOXBONE_CARGO)
  message(FATAL_ERROR "Building Boxbone needs Rust 1.94 or later, but cargo was not found. "
    "Put it on the PATH, or set BOXBONE_CARGO.")
endif()

set(cargo_target_dir "$ENV{CARGO_TARGET_DIR}")
if(NOT cargo_target_dir)
  set(cargo_target_dir "${PROJECT_BINARY_DIR}/cargo")
endif()
get_filename_component(cargo_target_dir "${cargo_target_dir}" ABSOLUTE)
set(BOXBONE_CARGO_TARGET_DIR "${cargo_target_dir}" CACHE PATH "Where Cargo builds")
set(BOXBONE_CARGO_PROFILE release CACHE STRING "Cargo's profile, whatever the build type")
set(BOXBONE_RUST_TARGET "$ENV{CARGO_BUILD_TARGET}" CACHE STRING "Rust's target, to cross-compile")
if(CMAKE_CROSSCOMPILING AND NOT BOXBONE_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile Boxbone, set BOXBONE_RUST_TARGET to Rust's name for the "
    "target, such as aarch64-unknown-linux-gnu.")
endif()
if(BOXBONE_CLI AND NOT BOXBONE_IMPORT)
  message(FATAL_ERROR "BOXBONE_CLI needs BOXBONE_IMPORT.")
endif()

# Adds the target boxbone_cargo, and gives the paths of Rust's static library and of the command.
function(boxbone_add_cargo_build archive_result program_result)
  set(arguments --locked --package boxbone
    --profile "${BOXBONE_CARGO_PROFILE}" --target-dir "${BOXBONE_CARGO_TARGET_DIR}")
  set(environment "")
  set(built "${BOXBONE_CARGO_TARGET_DIR}")
  if(BOXBONE_RUST_TARGET)
    list(APPEND arguments --target "${BOXBONE_RUST_TARGET}")
    string(APPEND built "/${BOXBONE_RUST_TARGET}")
    string(MAKE_C_IDENTIFIER "CARGO_TARGET_${BOXBONE_RUST_TARGET}_LINKER" linker_variable)
    string(TOUPPER "${linker_variable}" linker_variable)
    if(NOT MSVC AND NOT DEFINED ENV{${linker_variable}})
      set(environment "${linker_variable}=${CMAKE_C_COMPILER}")
    endif()
  endif()
  string(REGEX REPLACE "^dev$" "debug" profile_folder "${BOXBONE_CARGO_PROFILE}")
  string(APPEND built "/${profile_folder}")
  if(NOT BOXBONE_IMPORT)
    list(APPEND arguments --no-default-features)
  endif()

  set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}boxbone${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(program "boxbone${CMAKE_EXECUTABLE_SUFFIX}")
  set(products "${archive}")
  if(BOXBONE_CLI)
    list(APPEND arguments --package boxbone-cli)
    list(APPEND products "${program}")
  endif()

  # Other builds may share Cargo's folder, so this one works from its own copies.
  set(kept "${PROJECT_BINARY_DIR}/rust")
  list(TRANSFORM products PREPEND "${built}/" OUTPUT_VARIABLE originals)
  list(TRANSFORM products PREPEND "${kept}/" OUTPUT_VARIABLE copies)
  add_custom_target(boxbone_cargo
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${BOXBONE_CARGO}" build ${arguments}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${kept}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${originals} "${kept}"
    BYPRODUCTS ${copies}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building Boxbone with Cargo"
    USES_TERMINAL VERBATIM)
  set(${archive_result} "${kept}/${archive}" PARENT_SCOPE)
  set(${program_result} "${kept}/${program}" PARENT_SCOPE)
endfunction()
