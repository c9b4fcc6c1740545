add_library(output_support STATIC support.c)
target_include_directories(output_support PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(output_support PUBLIC superres_static PkgConfig::WRITERS PkgConfig::CMOCKA)

superres_test(output_formats SOURCES test_formats.c LIBRARIES output_support)
superres_test(output_dng SOURCES test_dng.c LIBRARIES output_support)
superres_test(output_merge SOURCES test_merge.c LIBRARIES output_support PkgConfig::LCMS)
superres_test(output_safety SOURCES test_safety.c LIBRARIES output_support)
target_link_options(test_output_safety PRIVATE LINKER:--wrap=fsync,--wrap=openat)

add_executable(write_every_format write_every_format.c)
target_link_libraries(write_every_format PRIVATE output_support)
add_test(NAME output_metadata
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/metadata.sh" $<TARGET_FILE:write_every_format>)
set_tests_properties(output_metadata PROPERTIES SKIP_RETURN_CODE 77)
