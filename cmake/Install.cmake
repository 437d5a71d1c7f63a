# What `cmake --install` and `cpack` deliver. Nothing in it names the prefix, so the folder can be moved.
set(CMAKE_INSTALL_DOCDIR share/doc/keel CACHE PATH "Where the manual goes")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Keel)
install(TARGETS keel_cli)
install(TARGETS keel_importer DESTINATION libexec/keel)
install(TARGETS keel EXPORT Keel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/keel TYPE INCLUDE)
# platform_asset_path looks here, from the executable or the library.
install(DIRECTORY assets DESTINATION share/keel PATTERN source EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

install(EXPORT Keel NAMESPACE Keel:: FILE KeelConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(KeelConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/KeelConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/keel.pc.in keel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/keel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME keel)
  set(CPACK_PACKAGE_CONTACT "Keel's authors")
  set(CPACK_PACKAGE_DESCRIPTION "The keel command and its demo, the shared library, its headers and the manual.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # What is opened at run time, and so is hidden from dpkg-shlibdeps.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, libgl1, libgl1-mesa-dri, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS pkg-config)
  include(CPack)
endif()
