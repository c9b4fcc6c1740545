# What `cmake --install` and `cpack` deliver. Everything installed works from any prefix.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged "${PROJECT_BINARY_DIR}/install-files")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/superres")
file(MAKE_DIRECTORY "${staged}")

install(TARGETS superres)
if(NOT WIN32) # there it would need the libraries that the DLL has in it
  install(TARGETS superres_static)
endif()
install(TARGETS superres_shared EXPORT superres INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/superres TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
if(SUPERRES_VIEWER AND NOT WIN32)
  install(FILES assets/superres.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
  install(FILES assets/superres.svg
          DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
endif()

# The program writes its own manual page and completions, from its table of options.
function(install_generated kind name destination)
  add_custom_command(OUTPUT "${staged}/${name}" DEPENDS superres VERBATIM
                     COMMAND superres --generate ${kind} > "${staged}/${name}")
  add_custom_target(superres_${kind} ALL DEPENDS "${staged}/${name}")
  install(FILES "${staged}/${name}" DESTINATION "${destination}")
endfunction()

if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  install_generated(man superres.1 "${CMAKE_INSTALL_MANDIR}/man1")
  install_generated(bash superres "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install_generated(zsh _superres "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
  install_generated(fish superres.fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
endif()

# What the static library needs: the flags of each pkg-config module that its folders link.
get_target_property(dependencies superres_static LINK_LIBRARIES)
set(static_flags "")
foreach(dependency IN LISTS dependencies)
  if(dependency MATCHES "^PkgConfig::(.+)")
    list(APPEND static_flags ${${CMAKE_MATCH_1}_LDFLAGS})
  elseif(dependency MATCHES "^[a-z0-9_]+$")
    list(APPEND static_flags -l${dependency})
  endif()
endforeach()
list(APPEND static_flags -pthread)
list(REMOVE_DUPLICATES static_flags)
list(JOIN static_flags " " static_flags_text)

file(RELATIVE_PATH pkgconfig_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/superres.pc.in "${staged}/superres.pc" @ONLY)
install(FILES "${staged}/superres.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

configure_package_config_file(cmake/superres-config.cmake.in "${staged}/superres-config.cmake"
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file("${staged}/superres-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
install(EXPORT superres NAMESPACE superres:: FILE superres-targets.cmake
        DESTINATION "${package_dir}")
install(FILES "${staged}/superres-config.cmake" "${staged}/superres-config-version.cmake"
        DESTINATION "${package_dir}")

set(CPACK_STRIP_FILES ON)
if(WIN32)
  set(SUPERRES_NOTICES "" CACHE PATH "A folder with the notices of the libraries that are linked in")
  if(SUPERRES_NOTICES)
    install(DIRECTORY "${SUPERRES_NOTICES}/" DESTINATION notices PATTERN cmocka.txt EXCLUDE)
  endif()
  set(CPACK_GENERATOR ZIP)
  include(CPack)
  return()
endif()

# CUDA and OpenCL are loaded at run time, so dpkg-shlibdeps finds no dependency on them.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The superres project")
set(CPACK_PACKAGE_DESCRIPTION
    "Aligns the frames of a burst and solves for one picture, on a GPU or the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg (>= 7:5.1)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, opencl-icd")
if(SUPERRES_VIEWER)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
endif()
# Debian's zsh looks for a package's completions in a folder of its own.
file(WRITE "${staged}/debian-layout.cmake" [[
set(zsh "${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh")
if(EXISTS "${zsh}/site-functions")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()
]])
set(CPACK_PRE_BUILD_SCRIPTS "${staged}/debian-layout.cmake")
include(CPack)
