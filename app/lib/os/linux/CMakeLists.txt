find_package(Threads REQUIRED GLOBAL)
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(SUPERRES_VIEWER)
  pkg_check_modules(DESKTOP REQUIRED IMPORTED_TARGET GLOBAL fontconfig x11)
  target_link_libraries(superres_desktop PRIVATE PkgConfig::DESKTOP)
endif()
