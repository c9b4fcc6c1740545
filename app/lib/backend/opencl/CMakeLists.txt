# Only the headers: the loader is found at run time.
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)
target_include_directories(superres_static SYSTEM PRIVATE "${OPENCL_HEADERS}")
target_sources(superres_static PRIVATE
  cache.c devices.c diagnosis.c memory.c program.c queue.c startup.c)

# The kernels as one text of OpenCL C. The user's driver compiles it, so the build sees that it can.
set(source "${PROJECT_BINARY_DIR}/kernels.cl")
set(script "${PROJECT_SOURCE_DIR}/cmake/OpenClSource.cmake")
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")
if(SUPERRES_PTX_COMPILER MATCHES "clang[^/]*$")
  set(check COMMAND "${SUPERRES_PTX_COMPILER}" -cl-std=CL1.2 -target spir64 -fsyntax-only -Werror
                    "${source}")
endif()
add_custom_command(OUTPUT "${source}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${source}" -P "${script}"
  ${check}
  DEPENDS ${kernels} "${script}"
  COMMENT "Joining the kernels for OpenCL"
  VERBATIM)
add_custom_target(opencl_source DEPENDS "${source}")
add_dependencies(superres_static opencl_source)
set_source_files_properties(program.c TARGET_DIRECTORY superres_static PROPERTIES
  COMPILE_DEFINITIONS "SR_OPENCL_SOURCE=\"${source}\"" OBJECT_DEPENDS "${source}")
