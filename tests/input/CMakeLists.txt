add_library(input_support STATIC dng_writer.c encoders.c support.c)
target_include_directories(input_support PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_sources(input_support PRIVATE $<IF:$<BOOL:${SUPERRES_JPEG_XL}>,jpeg_xl.c,without_jpeg_xl.c>)
target_link_libraries(input_support PUBLIC superres_static PkgConfig::READERS
  $<TARGET_NAME_IF_EXISTS:PkgConfig::JXL> PkgConfig::CMOCKA m)

foreach(subject damage developed dng_layouts dng_tags frames lossless_jpeg opcodes pictures
                several vendor)
  superres_test(input_${subject} SOURCES test_${subject}.c LIBRARIES input_support)
endforeach()
if(NOT WIN32)
  superres_test(input_child SOURCES test_child.c LIBRARIES input_support)
endif()
if(WIN32) # with the manifest, its own fopen takes UTF-8
  target_sources(test_input_frames PRIVATE $<TARGET_OBJECTS:superres_resources>)
endif()
target_link_options(test_input_vendor PRIVATE
  LINKER:--wrap=libraw_open_file,--wrap=libraw_open_buffer)
