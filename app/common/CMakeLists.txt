# What the command line, the viewer and the benchmark share. A client of the public API
# and of the layer for the operating system.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(superres_common STATIC
  command_line.c console.c json.c open.c options.c text.c values.c)
target_include_directories(superres_common PUBLIC "${PROJECT_SOURCE_DIR}/app" "${PROJECT_SOURCE_DIR}/app/lib")
target_link_libraries(superres_common PUBLIC superres_static PkgConfig::JANSSON m)
