pkg_check_modules(KISSFFT REQUIRED IMPORTED_TARGET GLOBAL kissfft-float)
target_link_libraries(superres_static PRIVATE PkgConfig::KISSFFT)
target_sources(superres_static PRIVATE blocks.c host_fft.c launches.c)

foreach(folder cpu cuda opencl)
  add_subdirectory(${folder})
endforeach()
