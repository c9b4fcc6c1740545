# What is the same on every system is here, and the rest in a folder for each.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
pkg_check_modules(CHECKSUMS REQUIRED IMPORTED_TARGET GLOBAL libdeflate zlib)
target_link_libraries(superres_static PRIVATE PkgConfig::CHECKSUMS)

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
if(SUPERRES_VIEWER)
  add_library(superres_desktop STATIC ${system}/program/desktop.c ${system}/program/typeface.c)
  target_include_directories(superres_desktop PRIVATE ..)
  target_link_libraries(superres_desktop PRIVATE superres_static)
endif()
add_subdirectory(${system})
