cmake_minimum_required(VERSION 3.25)
project(superres VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Merges a handheld raw burst into one sharper, cleaner, larger picture")

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA QUIET cmocka)

option(SUPERRES_VIEWER "Build the SDL2 viewer" ON)
option(SUPERRES_TESTS "Build the tests" ${CMOCKA_FOUND})
option(SUPERRES_TUNING "Let the environment set the numbers of kernels/tuning.h" OFF)
option(SUPERRES_WERROR "Treat compiler warnings as errors" OFF)
set(SUPERRES_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wundef -Wvla -Wfloat-conversion $<$<BOOL:${SUPERRES_WERROR}>:-Werror>)
if(SUPERRES_SANITIZE)
  add_compile_options(-fsanitize=${SUPERRES_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${SUPERRES_SANITIZE})
  add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>) # checked loops stay scalar
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND SUPERRES_SANITIZE MATCHES "address")
  set(SUPERRES_FUZZ ON)
endif()

add_subdirectory(app/lib)
add_subdirectory(app/common)
add_subdirectory(app/bench)
if(SUPERRES_VIEWER)
  add_subdirectory(app/viewer)
endif()
add_subdirectory(app/cli)
include(Install)

if(SUPERRES_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
