# The fake driver and cuFFT; fake/fake.h says how to use them.
set(fakes "${PROJECT_BINARY_DIR}/tests/fake-cuda")
add_library(fake_cuda SHARED fake/kernels.c fake/machine.c fake/memory.c fake/streams.c)
add_library(fake_cufft SHARED fake/cufft.c)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(fake_cufft PROPERTIES OUTPUT_NAME cufft SOVERSION 12)
target_link_libraries(fake_cufft PRIVATE fake_cuda)
foreach(fake fake_cuda fake_cufft)
  set_target_properties(${fake} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${fakes}")
  target_include_directories(${fake} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
  target_link_libraries(${fake} PRIVATE superres_static)
  target_link_options(${fake} PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
endforeach()
if(WIN32)
  set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME nvcuda)
  set_target_properties(fake_cufft PROPERTIES OUTPUT_NAME cufft64_12)
  set_target_properties(fake_cuda fake_cufft PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY "${fakes}")
endif()

# Whatever toolkit this machine has, the older cuFFTs are found here first, and are damaged.
file(WRITE "${fakes}/libcufft.so.10" "")
file(WRITE "${fakes}/libcufft.so.11" "")
set(on_fakes "LD_LIBRARY_PATH=${fakes}" "WINEPATH=${fakes}" CUDA_HOME=/nonexistent
             "CUDA_CACHE_PATH=${fakes}/cache")

function(fake_cuda_test name)
  superres_test(cuda_${name} SOURCES test_${name}.c support.c LIBRARIES fake_cuda ${ARGN})
  add_dependencies(test_cuda_${name} fake_cufft)
  target_compile_definitions(test_cuda_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_tests_properties(cuda_${name} PROPERTIES ENVIRONMENT "${on_fakes}")
endfunction()

fake_cuda_test(startup)
fake_cuda_test(diagnosis)
fake_cuda_test(faults)
fake_cuda_test(merge superres_simulator)

find_package(Python3 REQUIRED)
add_test(NAME cuda_command
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_command.py" $<TARGET_FILE:superres>)
set_tests_properties(cuda_command PROPERTIES ENVIRONMENT "${on_fakes}")

superres_test(host_memory SOURCES test_host_memory.c)

add_test(NAME cuda_contract_fake COMMAND test_contract cuda)
set_tests_properties(cuda_contract_fake PROPERTIES LABELS portable ENVIRONMENT "${on_fakes}")

if(SUPERRES_SANITIZE) # the PTX is the same in every build
  return()
endif()
find_program(PTXAS ptxas PATHS ENV CUDA_HOME /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
add_test(NAME ptx_assembles
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble.sh" "${PTXAS}" "${PROJECT_BINARY_DIR}/ptx")
set_tests_properties(ptx_assembles PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME ptx_build
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ptx_build.sh" "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}")
