# Finding a card's bursts and merging them, for batch and the viewer. It prints nothing.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(superres_card STATIC ${sources})
target_link_libraries(superres_card PUBLIC superres_common)
