add_library(quality_trial STATIC trial.c measures.c)
target_link_libraries(quality_trial PUBLIC superres_bench PkgConfig::CMOCKA)

set(subjects rejection exposure geometry extremes calibration shake modes light corrections history
    skies)
if(NOT SUPERRES_SANITIZE) # these spend their time in loops that the sanitizers do not see
  list(APPEND subjects alignment noise detail world loop learned)
endif()
foreach(subject ${subjects})
  superres_test(quality_${subject} SOURCES ${subject}.c LIBRARIES quality_trial)
endforeach()
