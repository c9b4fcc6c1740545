if(WIN32)
  return()
endif()
set(command /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_command.py" $<TARGET_FILE:superres>)

# On the fake loader, beside the fake CUDA driver; fake.c says how to use it.
add_library(fake_opencl SHARED fake.c)
set_target_properties(fake_opencl PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1)
target_include_directories(fake_opencl PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(fake_opencl PRIVATE superres_static)
target_link_options(fake_opencl PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
add_test(NAME opencl_command_fake COMMAND ${command} Fake)
add_test(NAME opencl_contract_fake COMMAND test_contract opencl)
set_tests_properties(opencl_command_fake opencl_contract_fake PROPERTIES ENVIRONMENT
  "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:fake_opencl>:$<TARGET_FILE_DIR:fake_cuda>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;SUPERRES_NO_CUFFT=1")

# On this machine's best device, which may be PoCL. Sanitizers would only find the driver's leaks.
if(SUPERRES_SANITIZE)
  return()
endif()
superres_test(opencl_moved SOURCES test_moved.c)
add_test(NAME opencl_kernels COMMAND test_kernels opencl *_*) # not its merges, which PoCL is slow at
add_test(NAME opencl_contract COMMAND test_contract opencl)
add_test(NAME opencl_command COMMAND ${command} Real)
set_tests_properties(opencl_kernels opencl_contract opencl_moved opencl_command PROPERTIES
  SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK opencl # so that only one compiles
  ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
  ENVIRONMENT_MODIFICATION OCL_ICD_VENDORS=unset:)
set_tests_properties(opencl_kernels PROPERTIES COST 100)
