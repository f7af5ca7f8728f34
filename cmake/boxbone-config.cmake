# Gives find_package(boxbone) the targets boxbone::boxbone (shared) and boxbone::static.
include("${CMAKE_CURRENT_LIST_DIR}/boxbone-targets.cmake")
