# A project of its own, built against an installed superres.
cmake_minimum_required(VERSION 3.16)
project(superres_example LANGUAGES C)

find_package(superres 0.1 REQUIRED)

add_executable(merge merge.c)
target_link_libraries(merge PRIVATE superres::superres)

add_executable(merge_static merge.c)
target_link_libraries(merge_static PRIVATE superres::static)
