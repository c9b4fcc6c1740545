pkg_check_modules(READERS REQUIRED IMPORTED_TARGET GLOBAL
  expat lcms2 libjpeg libpng libraw_r>=0.20 libtiff-4>=4.5 zlib)
file(GLOB sources CONFIGURE_DEPENDS *.c video/*.c)
if(SUPERRES_JPEG_XL)
  pkg_check_modules(JXL REQUIRED IMPORTED_TARGET GLOBAL libjxl)
  target_link_libraries(superres_static PRIVATE PkgConfig::JXL)
else()
  list(TRANSFORM sources REPLACE "/jpeg_xl\\.c$" "/without/jpeg_xl.c")
endif()
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE PkgConfig::READERS)

# Loops that compare floats are vectorised only if the comparisons cannot trap.
set_source_files_properties(levels.c TARGET_DIRECTORY superres_static
  PROPERTIES COMPILE_FLAGS -fno-trapping-math)
