if(NOT SUPERRES_VIEWER)
  return()
endif()

superres_test(viewer_input SOURCES test_input.c desk.c LIBRARIES superres_viewer_core)
superres_test(viewer_layout SOURCES test_layout.c desk.c LIBRARIES superres_viewer_core)
superres_test(viewer_card SOURCES test_card.c desk.c LIBRARIES superres_viewer_core)
superres_test(viewer_keep SOURCES test_keep.c LIBRARIES superres_viewer_core)
superres_test(viewer_pixels SOURCES test_pixels.c LIBRARIES superres_viewer)
superres_test(viewer_session SOURCES test_session.c driver.c
              LIBRARIES superres_viewer_core superres_simulator)

foreach(script window card_window)
  add_test(NAME viewer_${script}
           COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}.py" $<TARGET_FILE:superres>)
  set_tests_properties(viewer_${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
# These are long and often wait, so they start first and not last.
set_tests_properties(viewer_session viewer_window viewer_card_window PROPERTIES COST 50)

# Not a test: prints how soon the viewer answers each kind of change.
add_executable(viewer_response response.c driver.c)
target_link_libraries(viewer_response PRIVATE superres_viewer_core)
