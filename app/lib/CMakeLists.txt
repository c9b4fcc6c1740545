# Each folder adds its sources and its system libraries to this one target.
add_library(superres_static STATIC)
set_target_properties(superres_static PROPERTIES OUTPUT_NAME superres)
target_include_directories(superres_static
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}")
target_compile_definitions(superres_static PRIVATE SR_VERSION="${PROJECT_VERSION}")
target_link_libraries(superres_static PRIVATE Threads::Threads m)

foreach(folder base backend/cpu backend/cuda color io/read io/write pipeline api)
  add_subdirectory(${folder})
endforeach()
