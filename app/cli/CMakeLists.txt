# Everything but main(), so that tests and the fuzzer can link it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(superres_cli STATIC ${sources})
target_link_libraries(superres_cli
  PUBLIC superres_card superres_common PRIVATE $<TARGET_NAME_IF_EXISTS:superres_bench>)
if(SUPERRES_SANITIZE)
  target_compile_definitions(superres_cli PRIVATE SR_SANITIZED)
endif()
if(TARGET superres_viewer)
  target_link_libraries(superres_cli PRIVATE superres_viewer)
  target_compile_definitions(superres_cli PRIVATE SR_HAVE_VIEWER)
endif()

add_executable(superres main.c)
target_link_libraries(superres PRIVATE superres_cli)
set_target_properties(superres PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
