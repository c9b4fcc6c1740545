add_library(quality_trial STATIC trial.c measures.c)
target_link_libraries(quality_trial PUBLIC superres_bench PkgConfig::CMOCKA)

foreach(subject alignment rejection noise exposure detail geometry extremes calibration shake modes
        world light loop corrections history skies learned)
  superres_test(quality_${subject} SOURCES ${subject}.c LIBRARIES quality_trial)
endforeach()
