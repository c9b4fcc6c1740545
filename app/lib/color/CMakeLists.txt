pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET GLOBAL lcms2)
target_sources(superres_static PRIVATE
  automatic.c camera.c local_tone.c matrix.c profile.c spaces.c temperature.c tone.c
  transform.c)
target_link_libraries(superres_static PRIVATE PkgConfig::LCMS)
