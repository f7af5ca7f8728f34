# The shared and the static library, both made from Rust's own archive.
#
# That archive also holds Rust's runtime and weak copies of sqrtf, floorf and the like. They would
# clash with a second Rust library and could replace the host's maths. So it is linked into one
# object first, in which only the functions of the header stay global.

if(WIN32)
  set(BOXBONE_SYSTEM_LIBRARIES kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE OR ANDROID)
  set(BOXBONE_SYSTEM_LIBRARIES m ${CMAKE_DL_LIBS})
else()
  set(BOXBONE_SYSTEM_LIBRARIES m pthread ${CMAKE_DL_LIBS})
endif()

function(boxbone_prelink archive functions object)
  set(names "${PROJECT_BINARY_DIR}/exports.txt")
  if(APPLE)
    list(TRANSFORM functions PREPEND "_")
  endif()
  list(JOIN functions "\n" lines)
  file(CONFIGURE OUTPUT "${names}" CONTENT "${lines}\n")

  if(APPLE)
    list(TRANSFORM functions PREPEND "-Wl,-u," OUTPUT_VARIABLE roots)
    set(commands COMMAND "${CMAKE_C_COMPILER}" -r -nostdlib ${roots}
      -exported_symbols_list "${names}" "${archive}" -o "${object}")
  else()
    list(TRANSFORM functions PREPEND "--undefined=" OUTPUT_VARIABLE roots)
    # A section group would let the final link swap our copy, now local, for another library's.
    # The bitcode sections are dead weight that older tools fail to parse.
    # Discarded code leaves undefined symbols behind, no longer weak, that an older libc lacks.
    set(commands
      COMMAND "${CMAKE_LINKER}" -r --gc-sections ${roots} "${archive}" -o "${object}.whole"
      COMMAND "${CMAKE_OBJCOPY}" "--keep-global-symbols=${names}" --strip-unneeded
        --remove-section=.group --remove-section=.llvmbc --remove-section=.llvmcmd
        "${object}.whole" "${object}")
  endif()
  add_custom_command(OUTPUT "${object}" ${commands} DEPENDS "${archive}" "${names}"
    COMMENT "Prelinking Boxbone" VERBATIM)
endfunction()

# Windows has no partial link. The DLL exports a list, and the static library is Rust's own.
function(boxbone_add_windows_libraries archive functions)
  set(definitions "${PROJECT_BINARY_DIR}/boxbone.def")
  set(source "${PROJECT_BINARY_DIR}/empty.c")
  list(JOIN functions "\n" lines)
  file(CONFIGURE OUTPUT "${definitions}" CONTENT "EXPORTS\n${lines}\n")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include <boxbone.h>\n")
  add_library(boxbone_shared SHARED "${source}" "${definitions}")
  target_link_libraries(boxbone_shared PRIVATE "${archive}")
  add_library(boxbone_static STATIC "${source}")
  set_target_properties(boxbone_static PROPERTIES OUTPUT_NAME boxbone_static)
  add_custom_command(TARGET boxbone_static POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy "${archive}" "$<TARGET_FILE:boxbone_static>" VERBATIM)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${archive}")
endfunction()

function(boxbone_add_libraries archive functions)
  if(WIN32)
    boxbone_add_windows_libraries("${archive}" "${functions}")
    add_custom_target(boxbone_inputs)
  else()
    set(object "${PROJECT_BINARY_DIR}/boxbone${CMAKE_C_OUTPUT_EXTENSION}")
    boxbone_prelink("${archive}" "${functions}" "${object}")
    # One target owns the command, so that the two libraries never run it at once.
    add_custom_target(boxbone_inputs DEPENDS "${object}")
    add_library(boxbone_shared SHARED "${object}")
    add_library(boxbone_static STATIC "${object}")
    set_target_properties(boxbone_static PROPERTIES OUTPUT_NAME boxbone)
  endif()
  add_dependencies(boxbone_inputs boxbone_cargo)

  set_target_properties(boxbone_shared PROPERTIES OUTPUT_NAME boxbone EXPORT_NAME boxbone
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  set_target_properties(boxbone_static PROPERTIES EXPORT_NAME static)
  foreach(library boxbone_shared boxbone_static)
    add_dependencies(${library} boxbone_inputs)
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${library} PRIVATE ${BOXBONE_SYSTEM_LIBRARIES})
    target_include_directories(${library} PUBLIC
      "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
      "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  endforeach()
  add_library(boxbone::boxbone ALIAS boxbone_shared)
  add_library(boxbone::static ALIAS boxbone_static)
endfunction()
