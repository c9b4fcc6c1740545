# The simulated camera and its scenes, which tests use too.
add_library(superres_simulator STATIC
  simulator/photograph.c simulator/plate.c simulator/projection.c simulator/simulator.c
  scenes/brushes.c scenes/chart.c scenes/harbour.c scenes/houses.c scenes/landscape.c)
target_include_directories(superres_simulator PUBLIC "${PROJECT_SOURCE_DIR}/app")
target_link_libraries(superres_simulator PUBLIC superres_common m)
if(SUPERRES_SANITIZE) # it reads no input, and would take most of the tests' time
  target_compile_options(superres_simulator PRIVATE -O2 -fno-sanitize=address,undefined)
endif()

# The datasets become the bytes of one JSON list, in the order in which they are run.
set(definitions "")
foreach(dataset harbour chart night motion bracket xtrans depth wind shake gale dusk stars)
  set(path "${PROJECT_SOURCE_DIR}/assets/scenes/${dataset}.json")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" definition)
  string(APPEND definitions ",${definition}")
endforeach()
string(SUBSTRING "${definitions}" 1 -1 definitions)
string(HEX "[${definitions}]" digits)
string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
file(CONFIGURE OUTPUT datasets.inc CONTENT "${bytes}\n")

find_package(PNG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(superres_bench STATIC ${sources})
target_include_directories(superres_bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(superres_bench PUBLIC superres_simulator superres_common PRIVATE PNG::PNG)
