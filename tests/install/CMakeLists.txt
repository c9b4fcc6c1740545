# Other programs cannot link a sanitized library without being sanitized themselves.
if(NOT SUPERRES_SANITIZE)
  add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install.sh" "${PROJECT_BINARY_DIR}"
                                "${CMAKE_INSTALL_LIBDIR}" $<BOOL:${SUPERRES_VIEWER}>)
endif()
