cmake_minimum_required(VERSION 3.21)
project(consumer C)

# Boxbone's files use these names too, and must not take up our values.
foreach(name version functions archive program arguments environment targets flags libraries)
  set(${name} "a value of ours")
endforeach()
add_subdirectory("${BOXBONE_FOLDER}" boxbone)
include(../programs.cmake)
