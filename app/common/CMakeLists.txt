# What the command line, the viewer and the benchmark share. A client of the public API.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(superres_common STATIC
  command_line.c console.c json.c open.c options.c signals.c text.c threads.c values.c)
target_include_directories(superres_common PUBLIC "${PROJECT_SOURCE_DIR}/app")
target_link_libraries(superres_common PUBLIC superres_static PkgConfig::JANSSON Threads::Threads m)
