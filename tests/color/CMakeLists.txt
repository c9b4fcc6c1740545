add_library(color_scene STATIC scene.c)
target_include_directories(color_scene PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(color_scene PUBLIC superres_static PkgConfig::CMOCKA m)

superres_test(color_model SOURCES test_model.c LIBRARIES color_scene PkgConfig::LCMS)
superres_test(color_tone SOURCES test_tone.c LIBRARIES color_scene)
superres_test(color_look SOURCES test_look.c LIBRARIES color_scene)
target_compile_definitions(test_color_look PRIVATE HAS_LENSFUN=$<BOOL:${SUPERRES_LENSFUN}>)
