find_package(Threads REQUIRED GLOBAL)
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(SUPERRES_VIEWER)
  pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET GLOBAL fontconfig)
  target_link_libraries(superres_desktop PRIVATE PkgConfig::FONTCONFIG)
endif()
