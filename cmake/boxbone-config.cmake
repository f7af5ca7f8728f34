# Gives find_package(boxbone) the targets boxbone::boxbone (shared) and boxbone::static, and
# the same with C++17 as boxbone::cpp and boxbone::cpp_static.
include("${CMAKE_CURRENT_LIST_DIR}/boxbone-targets.cmake")
