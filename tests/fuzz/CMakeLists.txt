# libFuzzer over the parsers of files. The tests of input leave the seeds, and each fuzzer then has
# a short, repeatable run. docs/formats.md shows a long one.
if(NOT SUPERRES_FUZZ)
  return()
endif()

file(GLOB_RECURSE parsers "${PROJECT_SOURCE_DIR}/app/lib/io/read/*.c")
set_source_files_properties(${parsers} TARGET_DIRECTORY superres_static
  PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
foreach(subject child dng_layouts dng_tags lossless_jpeg opcodes)
  add_test(NAME fuzz_seeds_${subject} COMMAND test_input_${subject})
  set_tests_properties(fuzz_seeds_${subject} PROPERTIES
    ENVIRONMENT "SUPERRES_SEEDS=${seeds}" FIXTURES_SETUP fuzz_seeds)
endforeach()
add_test(NAME fuzz_seeds_phones
  COMMAND /usr/bin/python3 -B "${PROJECT_SOURCE_DIR}/tests/cli/test_phones.py" Stills)
set_tests_properties(fuzz_seeds_phones PROPERTIES FIXTURES_SETUP fuzz_seeds
  ENVIRONMENT "SUPERRES_SEEDS=${seeds};SUPERRES_BUILD=${PROJECT_BINARY_DIR}")

foreach(parser dng lossless_jpeg opcodes phones)
  file(MAKE_DIRECTORY "${seeds}/${parser}")
  add_executable(fuzz_${parser} fuzz_${parser}.c)
  target_include_directories(fuzz_${parser} PRIVATE "${PROJECT_SOURCE_DIR}/app/lib")
  target_link_libraries(fuzz_${parser} PRIVATE superres_static)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_${parser}
    COMMAND fuzz_${parser} -seed=1 -runs=5000 -malloc_limit_mb=100 -timeout=30 "${seeds}/${parser}")
  set_tests_properties(fuzz_${parser} PROPERTIES
    ENVIRONMENT SUPERRES_THREADS=1 FIXTURES_REQUIRED fuzz_seeds)
endforeach()
