file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})

# A GPU waits for these loops. The last option only lets `omp simd` reorder a sum.
set_source_files_properties(${sources} TARGET_DIRECTORY superres_static PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-fopenmp-simd")
