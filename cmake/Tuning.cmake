# Turns each number of kernels/tuning.h into a variable that the environment sets when the program
# starts. Only the CPU's kernels follow; the GPU's keep the table's values.
function(superres_make_tunable target)
  set(table "${PROJECT_SOURCE_DIR}/kernels/tuning.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(READ "${table}" text)
  string(REGEX MATCHALL "#define SR_[A-Z0-9_]+ +[0-9][^ ]*" rows "${text}")
  foreach(row ${rows})
    string(REGEX MATCH "(SR_[A-Z0-9_]+) +(.*)" row "${row}")
    set(name ${CMAKE_MATCH_1})
    string(APPEND macros "#undef ${name}\n"
           "#define ${name} __extension__({ extern float tuned_${name}; tuned_${name}; })\n")
    string(APPEND variables "float tuned_${name} = ${CMAKE_MATCH_2};\n")
    string(APPEND reads
           "    if (getenv(\"${name}\")) tuned_${name} = strtof(getenv(\"${name}\"), 0);\n")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/tuned.h" CONTENT "${macros}")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/tuned.c" CONTENT "#include <stdlib.h>\n${variables}
__attribute__((constructor)) static void read_environment(void)\n{\n${reads}}\n")
  target_sources(${target} PRIVATE "${PROJECT_BINARY_DIR}/tuned.c")
  include_directories("${PROJECT_BINARY_DIR}")
  add_compile_definitions(SR_TUNING_VARIABLES="tuned.h")
  add_compile_options(-Wno-shadow)
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS -Wno-shadow)
endfunction()
