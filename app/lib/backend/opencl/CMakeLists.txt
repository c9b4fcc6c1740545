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
