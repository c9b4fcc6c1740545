target_sources(superres_static PRIVATE cpu.c)

# group.h once for each group of kernels, so that a change compiles only its own.
file(GLOB groups CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/groups/*.h")
foreach(header ${groups})
  cmake_path(GET header STEM group)
  string(TOUPPER ${group} name)
  list(APPEND loops "${CMAKE_CURRENT_BINARY_DIR}/loops_${group}.c")
  file(CONFIGURE OUTPUT loops_${group}.c CONTENT "#define SR_GROUP SR_${name}_KERNELS
#define SR_GROUP_HEADER \"kernels/groups/${group}.h\"
#include \"backend/cpu/group.h\"\n")
endforeach()

function(add_cpu_level level)
  add_library(superres_loops_${level} OBJECT ${loops} convolution.c)
  target_include_directories(superres_loops_${level} PRIVATE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
  target_compile_definitions(superres_loops_${level} PRIVATE SR_ISA=${level})
  target_compile_options(superres_loops_${level} PRIVATE
    -O3 -fno-trapping-math -fno-math-errno -ffp-contract=fast
    $<$<C_COMPILER_ID:GNU>:-fno-thread-jumps> # it turns related ternaries into branches
    -Wframe-larger-than=3900000 # sr_parallel_for_deep promises 4 MiB of stack
    ${ARGN})
  # Sanitized loops are very slow. The kernel tests run the baseline's, which are the same source,
  # and all other tests keep their speed. What runs little is not worth the time to optimise it.
  if(SUPERRES_SANITIZE AND level STREQUAL baseline)
    target_compile_options(superres_loops_${level} PRIVATE -O0 -DSR_PLAIN_LOOPS)
  elseif(SUPERRES_SANITIZE STREQUAL thread)
    target_compile_options(superres_loops_${level} PRIVATE
      -O1 -DSR_PLAIN_LOOPS -fno-sanitize=thread -g0)
    set_source_files_properties(convolution.c "${CMAKE_CURRENT_BINARY_DIR}/loops_solve.c" PROPERTIES
      COMPILE_OPTIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,superres_loops_${level}>:-O3;-USR_PLAIN_LOOPS>")
  elseif(SUPERRES_SANITIZE)
    target_compile_options(superres_loops_${level} PRIVATE -fno-sanitize=address,undefined -g0)
  endif()
  target_sources(superres_static PRIVATE $<TARGET_OBJECTS:superres_loops_${level}>)
endfunction()

add_cpu_level(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_cpu_level(avx2 -mavx2 -mfma)
  if(NOT SUPERRES_SANITIZE) # sanitizers see neither, and one is enough for speed
    add_cpu_level(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
    # Its blocks are eight floats wide, and a wider load would wait for two narrow stores.
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/loops_tracking.c" PROPERTIES
      COMPILE_OPTIONS -mprefer-vector-width=256)
    set_source_files_properties(cpu.c TARGET_DIRECTORY superres_static PROPERTIES
      COMPILE_DEFINITIONS SR_HAVE_AVX512)
  endif()
endif()
