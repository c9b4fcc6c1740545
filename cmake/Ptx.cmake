# Compiles the kernels to PTX and embeds that in a library.
find_program(SUPERRES_PTX_COMPILER REQUIRED
  NAMES clang clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14
  DOC "clang, or nvcc, to compile the GPU kernels with")

# superres_embed_ptx(TARGET SOURCE): gives TARGET `const char sr_ptx[]`, made from SOURCE. The flags
# are fixed here, whatever the build type, so that debug PTX cannot come about. The PTX is made again
# when a flag, the compiler or any header that SOURCE includes changes.
function(superres_embed_ptx target source)
  cmake_path(GET SUPERRES_PTX_COMPILER STEM compiler)
  if(compiler STREQUAL "nvcc")
    set(flags -ptx -O3 -ftz=true -prec-div=false -prec-sqrt=false
        -include "${PROJECT_SOURCE_DIR}/kernels/gpu/nvcc.h")
  else()
    set(flags -x cuda -S -O3 -std=c++14 -Wall -Wextra -fno-math-errno
        --cuda-device-only --cuda-gpu-arch=sm_50 --cuda-path=/nonexistent -nocudainc -nocudalib
        -Xclang -target-feature -Xclang +ptx60
        -fgpu-flush-denormals-to-zero -mllvm -nvptx-prec-divf32=0 -mllvm -nvptx-prec-sqrtf32=0)
    if(SUPERRES_WERROR)
      list(APPEND flags -Werror)
    endif()
  endif()

  set(ptx "${PROJECT_BINARY_DIR}/kernels.ptx")
  add_custom_command(OUTPUT "${ptx}"
    COMMAND "${SUPERRES_PTX_COMPILER}" ${flags} -I "${PROJECT_SOURCE_DIR}"
            -MD -MF "${ptx}.d" -MT "${ptx}" "${source}" -o "${ptx}"
    DEPENDS "${source}" "${SUPERRES_PTX_COMPILER}"
    DEPFILE "${ptx}.d"
    COMMENT "Compiling the kernels to PTX"
    VERBATIM)

  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_ptx.c")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PtxEmbed.cmake")
  add_custom_command(OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DPTX=${ptx}" "-DOUTPUT=${embedded}" -P "${script}"
    DEPENDS "${ptx}" "${script}"
    COMMENT "Embedding the PTX"
    VERBATIM)

  add_custom_target(superres_ptx DEPENDS "${embedded}")
  add_dependencies(${target} superres_ptx)
  target_sources(${target} PRIVATE "${embedded}")
  set_source_files_properties("${embedded}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
endfunction()
