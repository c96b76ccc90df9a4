# `cmake --install` and `cpack`. The wheel's rules are in python/.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_custom_command(OUTPUT lamina.1.gz
                   COMMAND ${PROJECT_SOURCE_DIR}/packaging/man-page.sh $<TARGET_FILE:lamina_command> > lamina.1
                   COMMAND gzip -9nf lamina.1
                   DEPENDS lamina_command packaging/man-page.sh VERBATIM)
add_custom_target(lamina_man_page ALL DEPENDS lamina.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
install(TARGETS lamina_command)
install(FILES ${PROJECT_BINARY_DIR}/lamina.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/lamina.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME lamina)
install(FILES packaging/lamina.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/lamina)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# Debian's zsh looks in site-functions only under /usr/local.
install(FILES packaging/_lamina DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT zsh)
install(FILES packaging/_lamina DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions
        COMPONENT debian_zsh EXCLUDE_FROM_ALL)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lamina)
install(TARGETS lamina EXPORT lamina-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lamina TYPE INCLUDE)
install(EXPORT lamina-targets NAMESPACE lamina:: DESTINATION ${package_folder})
write_basic_package_version_file(lamina-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/lamina-config.cmake cmake/lamina-dependencies.cmake
              ${PROJECT_BINARY_DIR}/lamina-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} lamina command / ${PROJECT_BINARY_DIR} lamina debian_zsh /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lamina authors")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "lamina builds a host's configuration from layers of YAML, says where each
value came from, and shows what a change does to a whole fleet.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
if(NOT LAMINA_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
