superres_test(bench_simulator SOURCES simulator.c LIBRARIES superres_bench)
superres_test(bench_scores SOURCES scores.c LIBRARIES superres_bench)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(NOT SUPERRES_SANITIZE) # slow there, and the two tests above cover its arithmetic
  add_test(NAME bench_commands
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_commands.py" $<TARGET_FILE:superres>
            $<TARGET_FILE_DIR:fake_cuda>)
endif()
add_test(NAME bench_tuner
  COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_tune.py" $<TARGET_FILE:superres>)
