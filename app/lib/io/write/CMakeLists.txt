pkg_check_modules(WRITERS REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5 libpng libjpeg zlib libraw_r)
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE PkgConfig::WRITERS)
# The preview's colour vectorises only with these.
set_source_files_properties(preview.c TARGET_DIRECTORY superres_static
                            PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
