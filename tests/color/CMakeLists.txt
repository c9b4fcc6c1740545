superres_test(color_model SOURCES test_model.c scene.c LIBRARIES PkgConfig::LCMS)
superres_test(color_tone SOURCES test_tone.c scene.c)
superres_test(color_look SOURCES test_look.c scene.c)
target_compile_definitions(test_color_look PRIVATE HAS_LENSFUN=$<BOOL:${SUPERRES_LENSFUN}>)
