# Reads the version and the names of all functions from the C headers in a folder.
function(boxbone_read_header folder version_result functions_result)
  set(text "")
  foreach(part base tree clip character import)
    set(header "${folder}/boxbone/${part}.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    file(READ "${header}" part_text)
    string(APPEND text "${part_text}")
  endforeach()

  set(version "")
  foreach(part MAJOR MINOR PATCH)
    string(REGEX MATCH "#define BXB_VERSION_${part} ([0-9]+)" line "${text}")
    list(APPEND version "${CMAKE_MATCH_1}")
  endforeach()
  list(JOIN version "." version)
  set(${version_result} "${version}" PARENT_SCOPE)

  # A declaration starts at the left edge, and a comment's lines never do.
  string(REGEX MATCHALL "\n([a-z][a-z0-9_ ]*[ *])?bxb_[a-z0-9_]+\\(" functions "${text}")
  list(TRANSFORM functions REPLACE "^.*[\n *](bxb_[a-z0-9_]+)\\($" "\\1")
  set(${functions_result} "${functions}" PARENT_SCOPE)
endfunction()
