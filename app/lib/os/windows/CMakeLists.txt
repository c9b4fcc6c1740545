file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE shell32)

if(SUPERRES_VIEWER)
  target_link_libraries(superres_desktop PRIVATE gdi32)
endif()
