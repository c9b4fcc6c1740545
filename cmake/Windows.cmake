# What building for Windows takes, with MinGW-w64's gcc or clang.
enable_language(RC)
set(windows_layer "${PROJECT_SOURCE_DIR}/app/lib/os/windows")

add_compile_definitions(_WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64 SDL_MAIN_HANDLED)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:SHELL:-include \"${windows_layer}/libc.h\">")
add_compile_options(-Wno-float-conversion) # MinGW's isnan and isfinite set it off
# gcc keeps AVX vectors on a stack that it has not aligned for them (its bug 54412).
add_compile_options("$<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>")
add_link_options(LINKER:--stack,8388608) # SR_STACK_BYTES, for the main thread too

# Programs find a DLL beside them, and users find the programs at the top of the zip.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_INSTALL_BINDIR . CACHE PATH "")
set(CMAKE_INSTALL_DOCDIR . CACHE PATH "")

# Called once all the programs are defined.
function(superres_finish_for_windows)
  set(icon "")
  find_program(RSVG_CONVERT rsvg-convert)
  find_program(ICOTOOL icotool)
  if(RSVG_CONVERT AND ICOTOOL)
    set(drawing "${PROJECT_SOURCE_DIR}/assets/superres.svg")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${drawing}")
    foreach(side 16 32 48 256)
      list(APPEND pictures "${PROJECT_BINARY_DIR}/icon-${side}.png")
      execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
        "${RSVG_CONVERT}" -w ${side} -o "${PROJECT_BINARY_DIR}/icon-${side}.png" "${drawing}")
    endforeach()
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
      "${ICOTOOL}" -c -o "${PROJECT_BINARY_DIR}/superres.ico" ${pictures})
    set(icon "1 ICON \"${PROJECT_BINARY_DIR}/superres.ico\"")
  endif()
  set(resources "${PROJECT_BINARY_DIR}/superres.rc")
  configure_file("${windows_layer}/program/superres.rc.in" "${resources}" @ONLY)
  add_library(superres_resources OBJECT "${resources}")
  set_target_properties(superres_resources PROPERTIES COMPILE_OPTIONS "" LINKER_LANGUAGE C)
  target_sources(superres PRIVATE $<TARGET_OBJECTS:superres_resources>)

  if(SUPERRES_VIEWER)
    # SDL's flags would give the program a main() of SDL's, and take its console away.
    foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_LINK_OPTIONS INTERFACE_LINK_LIBRARIES)
      get_property(flags TARGET PkgConfig::VIEWER PROPERTY ${property})
      list(FILTER flags EXCLUDE REGEX "SDL_main|SDL2main|-mwindows")
      set_property(TARGET PkgConfig::VIEWER PROPERTY ${property} ${flags})
    endforeach()
    add_executable(superres-viewer WIN32
      "${windows_layer}/program/launcher.c" $<TARGET_OBJECTS:superres_resources>)
    target_link_libraries(superres-viewer PRIVATE shlwapi)
    install(TARGETS superres-viewer)
  endif()
endfunction()
