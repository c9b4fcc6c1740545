file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})

# Loops that compare floats are vectorised only if the comparisons cannot trap.
set_source_files_properties(apply.c stack.c TARGET_DIRECTORY superres_static
  PROPERTIES COMPILE_FLAGS -fno-trapping-math)
