superres_test(cli_options SOURCES test_options.c round_trip.c LIBRARIES superres_cli)
superres_test(cli_likeness SOURCES test_likeness.c LIBRARIES superres_cli superres_simulator)

add_executable(shoot shoot.c)
target_link_libraries(shoot PRIVATE superres_simulator)

# superres_script_test(NAME FILE): a unittest file that runs the program; see support.py.
function(superres_script_test name file)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "SUPERRES_BUILD=${PROJECT_BINARY_DIR};SUPERRES_SANITIZE=${SUPERRES_SANITIZE}")
endfunction()

foreach(topic merge help stress batch replacing sidecars phones developed)
  superres_script_test(cli_${topic} test_${topic}.py)
endforeach()
if(NOT SUPERRES_SANITIZE) # it checks names, which are the same in every build
  superres_script_test(released test_released.py)
endif()

if(SUPERRES_FUZZ)
  set(parser app/cli/parse.c app/common/values.c app/common/command_line.c app/common/text.c)
  list(TRANSFORM parser PREPEND "${PROJECT_SOURCE_DIR}/")
  add_executable(fuzz_options fuzz_options.c round_trip.c ${parser})
  target_compile_options(fuzz_options PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_options PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_options PRIVATE superres_cli)
  add_test(NAME fuzz_options COMMAND fuzz_options -seed=1 -runs=20000 -max_len=256)
endif()
