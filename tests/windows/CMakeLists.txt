# The zip as a user meets it, under Wine, beside the Linux program that SUPERRES_NATIVE names.
if(NOT WIN32 OR NOT SUPERRES_NATIVE)
  return()
endif()

add_executable(hold hold.c)
add_executable(merge_by_dll "${PROJECT_SOURCE_DIR}/examples/merge.c")
target_link_libraries(merge_by_dll PRIVATE superres_shared)
add_dependencies(portable_tests hold merge_by_dll fake_cufft)

foreach(topic command viewer)
  add_test(NAME windows_${topic}
           COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py")
  set_tests_properties(windows_${topic} PROPERTIES LABELS portable TIMEOUT 900 ENVIRONMENT
    "SUPERRES_BUILD=${PROJECT_BINARY_DIR};SUPERRES_NATIVE=${SUPERRES_NATIVE};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/viewer")
endforeach()
