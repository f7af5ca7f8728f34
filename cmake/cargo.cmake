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
if(BOXBONE_CLI AND NOT BOXBONE_IMPORT)
  message(FATAL_ERROR "BOXBONE_CLI needs BOXBONE_IMPORT.")
endif()

# Gives the commands that copy Cargo's products to the folder `kept`. Those of several targets are
# joined into universal files.
function(boxbone_keep_commands targets products kept result)
  string(REGEX REPLACE "^dev$" "debug" profile "${BOXBONE_CARGO_PROFILE}")
  set(folders "${BOXBONE_CARGO_TARGET_DIR}")
  if(targets)
    list(TRANSFORM targets PREPEND "${BOXBONE_CARGO_TARGET_DIR}/" OUTPUT_VARIABLE folders)
  endif()
  list(LENGTH folders count)
  set(commands COMMAND "${CMAKE_COMMAND}" -E make_directory "${kept}")
  foreach(product IN LISTS products)
    list(TRANSFORM folders APPEND "/${profile}/${product}" OUTPUT_VARIABLE built)
    if(count GREATER 1)
      find_program(BOXBONE_LIPO NAMES lipo llvm-lipo REQUIRED)
      set(joined "${kept}/${product}.universal")
      list(APPEND commands COMMAND "${BOXBONE_LIPO}" -create ${built} -output "${joined}")
      set(built "${joined}")
    endif()
    list(APPEND commands
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}" "${kept}/${product}")
  endforeach()
  set(${result} "${commands}" PARENT_SCOPE)
endfunction()

# Adds the target boxbone_cargo, and gives the paths of Rust's static library and of the command.
function(boxbone_add_cargo_build archive_result program_result)
  boxbone_rust_targets(targets)
  boxbone_cargo_settings("${targets}" arguments environment)
  list(APPEND arguments --locked --package boxbone
    --profile "${BOXBONE_CARGO_PROFILE}" --target-dir "${BOXBONE_CARGO_TARGET_DIR}")
  list(APPEND arguments --no-default-features)
  foreach(feature import fbx meshopt)
    string(TOUPPER "BOXBONE_${feature}" option)
    if(BOXBONE_IMPORT AND ${option})
      list(APPEND arguments --features boxbone/${feature})
    endif()
  endforeach()

  set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}boxbone${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(program "boxbone${CMAKE_EXECUTABLE_SUFFIX}")
  set(products "${archive}")
  if(BOXBONE_CLI)
    list(APPEND arguments --package boxbone-cli)
    list(APPEND products "${program}")
  endif()

  # Other builds may share Cargo's folder, so this one works from its own copies.
  set(kept "${PROJECT_BINARY_DIR}/rust")
  boxbone_keep_commands("${targets}" "${products}" "${kept}" keep)
  list(TRANSFORM products PREPEND "${kept}/" OUTPUT_VARIABLE copies)
  add_custom_target(boxbone_cargo
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${BOXBONE_CARGO}" build ${arguments}
    ${keep}
    BYPRODUCTS ${copies}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building Boxbone with Cargo"
    USES_TERMINAL VERBATIM)
  set(${archive_result} "${kept}/${archive}" PARENT_SCOPE)
  set(${program_result} "${kept}/${program}" PARENT_SCOPE)
endfunction()
