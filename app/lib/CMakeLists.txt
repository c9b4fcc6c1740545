# Each folder adds its sources and its system libraries to this one target.
add_library(superres_static STATIC)
set_target_properties(superres_static PROPERTIES OUTPUT_NAME superres)
target_include_directories(superres_static
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}")
target_compile_definitions(superres_static PRIVATE SR_VERSION="${PROJECT_VERSION}")
target_link_libraries(superres_static PRIVATE m)

if(SUPERRES_TUNING)
  include(Tuning)
  superres_make_tunable(superres_static)
endif()

foreach(folder os base likeness backend color io engine network analysis render pipeline api)
  add_subdirectory(${folder})
endforeach()

# The same objects again. The soname stays while the API only grows. The pool's threads outlive
# dlclose, so their code must too.
add_library(superres_shared SHARED exports.map)
set_target_properties(superres_shared PROPERTIES
  OUTPUT_NAME superres EXPORT_NAME superres VERSION ${PROJECT_VERSION} SOVERSION 1
  LINKER_LANGUAGE C LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_include_directories(superres_shared
  INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(superres_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,superres_static>")
target_link_options(superres_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  $<IF:$<BOOL:${WIN32}>,LINKER:--export-all-symbols,LINKER:-z$<COMMA>nodelete>)
