# Builds Boxbone with Cargo and offers it as boxbone::boxbone (shared) and boxbone::static, and
# with C++17 as boxbone::cpp and boxbone::cpp_static. docs/install.md describes the options.
cmake_minimum_required(VERSION 3.21)

include(cmake/read-header.cmake)
boxbone_read_header("${CMAKE_CURRENT_LIST_DIR}/include" version functions)
project(boxbone VERSION ${version} LANGUAGES C
  DESCRIPTION "A dynamic AABB tree and error-bounded skeletal clip compression")

include(CMakeDependentOption)
include(GNUInstallDirs)
include(cmake/rust-target.cmake)

# WebAssembly has no shared libraries, and the command would find no files there.
set(has_system ON)
if(BOXBONE_RUST_TARGET MATCHES "^wasm")
  set(has_system OFF)
endif()

option(BOXBONE_IMPORT "Include the Biovision and glTF readers" ON)
# These two compile C and C++ through Cargo, which must then find compilers for the target.
set(readers OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(readers ON)
endif()
option(BOXBONE_FBX "With the readers, include that for FBX" ${readers})
option(BOXBONE_MESHOPT "With the readers, include that for meshopt-compressed glTF" ${readers})
cmake_dependent_option(BOXBONE_CLI "Build the boxbone command" ${PROJECT_IS_TOP_LEVEL}
  has_system OFF)
option(BOXBONE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT BOXBONE_IMPORT)
  list(FILTER functions EXCLUDE REGEX "^bxb_import_|_from_animation$")
endif()

include(cmake/cargo.cmake)
include(cmake/prelink.cmake)
include(cmake/libraries.cmake)
boxbone_add_cargo_build(archive program)
boxbone_add_libraries("${archive}" "${functions}" libraries)

if(BOXBONE_CLI)
  add_executable(boxbone::cli IMPORTED GLOBAL)
  set_target_properties(boxbone::cli PROPERTIES IMPORTED_LOCATION "${program}")
  add_dependencies(boxbone::cli boxbone_cargo)
endif()
if(BOXBONE_INSTALL)
  include(cmake/install.cmake)
endif()
