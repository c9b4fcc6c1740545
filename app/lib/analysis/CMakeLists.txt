file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})
