# One suite, run on each back end. A level or a GPU that this machine lacks is a skip.
add_executable(test_kernels main.c rig.c frames.c light.c alignment.c shifting.c gathering.c shake.c solve.c network.c modes.c finishing.c merges.c)
target_include_directories(test_kernels PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(test_kernels PRIVATE superres_simulator PkgConfig::CMOCKA m)
set(weights "${PROJECT_SOURCE_DIR}/app/lib/network/weights")
file(GLOB samples "${weights}/*.sample")
set_source_files_properties(network.c PROPERTIES
  COMPILE_DEFINITIONS "WEIGHTS_FOLDER=\"${weights}\"" OBJECT_DEPENDS "${samples}")
set(backends baseline)
if(NOT SUPERRES_SANITIZE) # the levels share their source, so sanitizers need see only one
  list(APPEND backends avx2 avx512 cuda)
endif()
foreach(backend ${backends})
  add_test(NAME kernels_${backend} COMMAND test_kernels ${backend})
  set_tests_properties(kernels_${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       LABELS portable)
endforeach()
add_dependencies(portable_tests test_kernels)

# Sanitizers keep loops scalar.
if(TARGET superres_loops_avx2 AND NOT SUPERRES_SANITIZE)
  find_package(Python3 REQUIRED)
  add_test(NAME loops_vectorise
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/vectorised.py" "${CMAKE_OBJDUMP}"
            "$<TARGET_OBJECTS:superres_loops_avx2>")
endif()
