# Makes one object of Rust's archive, in which only the functions of the header stay global.
#
# The archive also holds Rust's runtime and weak copies of sqrtf, floorf and the like. They would
# clash with a second Rust library and could replace the host's maths.

function(boxbone_prelink archive functions object)
  set(names "${PROJECT_BINARY_DIR}/exports.txt")
  set(inputs "${archive}" "${names}")
  if(APPLE)
    boxbone_target_flags(flags)
    foreach(architecture IN LISTS CMAKE_OSX_ARCHITECTURES)
      list(APPEND flags -arch "${architecture}")
    endforeach()
    list(TRANSFORM functions PREPEND "_")
    list(TRANSFORM functions PREPEND "-Wl,-u," OUTPUT_VARIABLE roots)
    set(command "${CMAKE_C_COMPILER}" ${flags} -r -nostdlib ${roots}
      -exported_symbols_list "${names}" "${archive}" -o "${object}")
  else()
    add_library(boxbone_prelink OBJECT "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/prelink.c")
    # The linker is run without the compiler, so it must get machine code.
    set_target_properties(boxbone_prelink PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF
      POSITION_INDEPENDENT_CODE ON COMPILE_OPTIONS -fno-lto)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/prelink-elf.cmake")
    list(APPEND inputs boxbone_prelink "${script}")
    set(command "${CMAKE_COMMAND}" "-DLINKER=${CMAKE_LINKER}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
      "-DARCHIVE=${archive}" "-DHELPER=$<TARGET_OBJECTS:boxbone_prelink>" "-DNAMES=${names}"
      "-DOUTPUT=${object}" -P "${script}")
  endif()
  list(JOIN functions "\n" lines)
  file(CONFIGURE OUTPUT "${names}" CONTENT "${lines}\n")
  add_custom_command(OUTPUT "${object}" COMMAND ${command} DEPENDS ${inputs}
    COMMENT "Prelinking Boxbone" VERBATIM)
endfunction()
