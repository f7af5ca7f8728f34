# What goes into a prefix. No installed file names the prefix, so the whole can be moved.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/boxbone")

install(TARGETS ${libraries} EXPORT boxbone)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE THIRD-PARTY-NOTICES.txt
  DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/boxbone")
if(BOXBONE_CLI)
  install(PROGRAMS "${program}" TYPE BIN)
endif()

install(EXPORT boxbone NAMESPACE boxbone:: FILE boxbone-targets.cmake
  DESTINATION "${package_folder}")
# The ABI only grows, so any later version serves.
write_basic_package_version_file(boxbone-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/boxbone-config.cmake "${PROJECT_BINARY_DIR}/boxbone-config-version.cmake"
  DESTINATION "${package_folder}")

set(pc_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_prefix "${pc_folder}" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM BOXBONE_SYSTEM_LIBRARIES PREPEND "-l" OUTPUT_VARIABLE pc_system_libraries)
list(JOIN pc_system_libraries " " pc_system_libraries)
configure_file(cmake/boxbone.pc.in boxbone.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/boxbone.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
