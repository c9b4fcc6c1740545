file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
