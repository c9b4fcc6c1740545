# Compiles the kernels to PTX and embeds that in a library.
find_program(SUPERRES_PTX_COMPILER REQUIRED
  NAMES clang clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14
  DOC "clang, or nvcc, to compile the GPU kernels with")
set(SUPERRES_PTX_FROM "" CACHE PATH "A finished build of this source, whose PTX is taken as it is")

# superres_embed_ptx(TARGET NAME SOURCE CAPABILITY VERSION [DEFINITION...]): gives TARGET
# `const char NAME[]`, made from SOURCE for that compute capability, in that version of PTX (both as
# 10 x major + minor).
# The flags are fixed here, whatever the build type, so that debug PTX cannot come about. The PTX is
# made again when a flag, the compiler or any header that SOURCE includes changes.
function(superres_embed_ptx target name source capability version)
  cmake_path(GET SUPERRES_PTX_COMPILER STEM compiler)
  if(compiler STREQUAL "nvcc")
    set(flags -ptx -O3 -ftz=true -prec-div=false -prec-sqrt=false
        -include "${PROJECT_SOURCE_DIR}/kernels/gpu/nvcc.h")
    if(capability GREATER 75) # else the oldest that this nvcc knows
      list(APPEND flags -arch=compute_${capability})
    endif()
  else()
    set(flags -x cuda -S -O3 -std=c++14 -Wall -Wextra -fno-math-errno
        --cuda-device-only --cuda-gpu-arch=sm_${capability} --cuda-path=/nonexistent -nocudainc -nocudalib
        -Xclang -target-feature -Xclang +ptx${version}
        -fgpu-flush-denormals-to-zero -mllvm -nvptx-prec-divf32=0 -mllvm -nvptx-prec-sqrtf32=0)
    if(SUPERRES_WERROR)
      list(APPEND flags -Werror)
    endif()
  endif()

  if(SUPERRES_PTX_FROM)
    set(ptx "${SUPERRES_PTX_FROM}/ptx/${name}.ptx")
  else()
    set(ptx "${PROJECT_BINARY_DIR}/ptx/${name}.ptx")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/ptx")
    add_custom_command(OUTPUT "${ptx}"
      COMMAND "${SUPERRES_PTX_COMPILER}" ${flags} ${ARGN} -I "${PROJECT_SOURCE_DIR}"
              -MD -MF "${ptx}.d" -MT "${ptx}" "${source}" -o "${ptx}"
      DEPENDS "${source}" "${SUPERRES_PTX_COMPILER}"
      DEPFILE "${ptx}.d"
      COMMENT "Compiling ${name}"
      VERBATIM)
  endif()

  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PtxEmbed.cmake")
  add_custom_command(OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DPTX=${ptx}" -DNAME=${name} "-DOUTPUT=${embedded}" -P "${script}"
    DEPENDS "${ptx}" "${script}"
    COMMENT "Embedding ${name}"
    VERBATIM)

  add_custom_target(${name} DEPENDS "${embedded}")
  add_dependencies(${target} ${name})
  target_sources(${target} PRIVATE "${embedded}")
  set_source_files_properties("${embedded}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
endfunction()
