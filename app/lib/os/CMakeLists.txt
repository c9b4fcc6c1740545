# What is the same on every system is here, and the rest in a folder for each.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(superres_static PRIVATE ${sources})

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
add_subdirectory(${system})
