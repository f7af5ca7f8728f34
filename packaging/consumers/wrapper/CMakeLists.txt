cmake_minimum_required(VERSION 3.21)
project(consumer CXX)
set(CMAKE_CXX_STANDARD 11)

find_package(boxbone 1.2 REQUIRED)
add_executable(with_shared ../wrapper.cpp)
target_link_libraries(with_shared PRIVATE boxbone::cpp)
add_executable(with_static ../wrapper.cpp)
target_link_libraries(with_static PRIVATE boxbone::cpp_static)

# The plain targets leave the standard alone.
file(CONFIGURE OUTPUT old.cpp CONTENT "static_assert(__cplusplus == 201103L, \"raised\");")
add_library(old STATIC "${PROJECT_BINARY_DIR}/old.cpp")
target_link_libraries(old PRIVATE boxbone::static)
