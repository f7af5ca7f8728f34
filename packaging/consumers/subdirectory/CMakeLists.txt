cmake_minimum_required(VERSION 3.21)
project(consumer C)

add_subdirectory("${BOXBONE_FOLDER}" boxbone)
include(../programs.cmake)
