find_package(Threads REQUIRED GLOBAL)
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
target_link_libraries(superres_static PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
