pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)
if(WIN32)
  add_compile_options("SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/windows/posix.h\"")
  include_directories(SYSTEM windows/include)
  link_libraries(pthread)
  set(only_on_demand EXCLUDE_FROM_ALL)
endif()

# `scripts/windows test` builds this target and runs the tests that have this label.
add_custom_target(portable_tests)
set(linux_only cuda_startup host_memory output_safety)

# superres_test(NAME SOURCES file... [LIBRARIES target...]): one cmocka program, which may look
# inside the library. Exit status 77 is a visible skip.
function(superres_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app" "${PROJECT_SOURCE_DIR}/app/lib")
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} superres_static PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(NOT name IN_LIST linux_only)
    set_tests_properties(${name} PROPERTIES LABELS portable)
    add_dependencies(portable_tests test_${name})
  endif()
endfunction()

# Only the tests of OpenCL see this machine's drivers for it.
file(CONFIGURE OUTPUT environment.cmake CONTENT "set(ENV{OCL_ICD_VENDORS} /nonexistent)\n")
set_directory_properties(PROPERTIES TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}" ${only_on_demand})
endforeach()
