# Builds Boxbone with Cargo and offers it as boxbone::boxbone (shared) and boxbone::static.
# docs/install.md describes the options.
cmake_minimum_required(VERSION 3.21)

include(cmake/read-header.cmake)
boxbone_read_header("${CMAKE_CURRENT_LIST_DIR}/include/boxbone.h" version functions)
project(boxbone VERSION ${version} LANGUAGES C
  DESCRIPTION "A dynamic AABB tree and error-bounded skeletal clip compression")

option(BOXBONE_IMPORT "Include the Biovision and glTF readers" ON)
option(BOXBONE_CLI "Build the boxbone command" ${PROJECT_IS_TOP_LEVEL})
option(BOXBONE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT BOXBONE_IMPORT)
  list(FILTER functions EXCLUDE REGEX "^bxb_import_|_from_animation$")
endif()

include(GNUInstallDirs)
include(cmake/cargo.cmake)
include(cmake/libraries.cmake)
boxbone_add_cargo_build(archive program)
boxbone_add_libraries("${archive}" "${functions}")

if(BOXBONE_CLI)
  add_executable(boxbone::cli IMPORTED GLOBAL)
  set_target_properties(boxbone::cli PROPERTIES IMPORTED_LOCATION "${program}")
  add_dependencies(boxbone::cli boxbone_cargo)
endif()
if(BOXBONE_INSTALL)
  include(cmake/install.cmake)
endif()
