target_sources(superres_static PRIVATE frames.c)

foreach(folder read calibrate write)
  add_subdirectory(${folder})
endforeach()
