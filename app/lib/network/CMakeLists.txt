target_sources(superres_static PRIVATE correction.c network.c weights.c)

file(GLOB weights "${CMAKE_CURRENT_SOURCE_DIR}/weights/*.bin")
set_source_files_properties(weights.c TARGET_DIRECTORY superres_static PROPERTIES
  COMPILE_DEFINITIONS "SR_WEIGHTS_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/weights\""
  OBJECT_DEPENDS "${weights}")
