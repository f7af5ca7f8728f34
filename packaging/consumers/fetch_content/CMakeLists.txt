cmake_minimum_required(VERSION 3.21)
project(consumer C)

include(FetchContent)
FetchContent_Declare(boxbone GIT_REPOSITORY "${BOXBONE_URL}" GIT_TAG main)
FetchContent_MakeAvailable(boxbone)
include(../programs.cmake)
