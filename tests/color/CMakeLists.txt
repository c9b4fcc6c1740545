superres_test(color_model SOURCES test_model.c scene.c LIBRARIES PkgConfig::LCMS)
superres_test(color_tone SOURCES test_tone.c scene.c)
