# The camera and the library for the trainer to load, with the networks' place taken by lesson.c.
add_library(superres_lessons MODULE camera.c lesson.c)
target_include_directories(superres_lessons PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(superres_lessons PRIVATE superres_simulator)
target_link_options(superres_lessons PRIVATE LINKER:--wrap=sr_correct_solution)

add_custom_target(weights
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/train.py" $<TARGET_FILE:superres_lessons>
          "${PROJECT_SOURCE_DIR}/app/lib/network/weights"
  USES_TERMINAL)
