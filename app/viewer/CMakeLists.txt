# All of the viewer that needs no window, so that tests can do without one.
file(GLOB windowless CONFIGURE_DEPENDS keep/*.c state/*.c layout/*.c input/*.c work/*.c)
add_library(superres_viewer_core STATIC ${windowless} session.c)
target_link_libraries(superres_viewer_core PUBLIC superres_card)

pkg_check_modules(VIEWER REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.22 SDL2_ttf>=2.20)
file(GLOB drawing CONFIGURE_DEPENDS draw/*.c)
add_library(superres_viewer STATIC ${drawing} viewer.c window.c)
target_link_libraries(superres_viewer PUBLIC superres_viewer_core PkgConfig::VIEWER PRIVATE superres_desktop)
