cmake_minimum_required(VERSION 3.22)
project(nomads VERSION 0.1.0 LANGUAGES CXX)

# To add a game, add its folder here. games/a_b/a_b.h defines nomads::a_b::AB.
set(NOMADS_GAMES assyria connect_four origin CACHE STRING "The games to build in")

option(NOMADS_PYTHON "Build the Python extension" OFF)
option(NOMADS_TESTS "Build the GoogleTest suite" OFF)
option(NOMADS_BENCHMARKS "Build the Google Benchmark suite" OFF)
option(NOMADS_X86_64_V3 "On x86-64 Linux, also build the library for AVX2 and BMI2" ON)
set(NOMADS_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wshadow)
if(NOMADS_SANITIZE)
  add_compile_options(-fsanitize=${NOMADS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${NOMADS_SANITIZE})
  # GCC takes minutes to instrument a whole playout inlined by [[gnu::flatten]], so that is disarmed.
  add_compile_definitions(flatten=unused)
endif()

include(cmake/dependencies.cmake)
include(cmake/library.cmake)

if(NOMADS_PYTHON)
  include(cmake/python.cmake)
endif()
if(NOMADS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NOMADS_BENCHMARKS)
  add_subdirectory(bench)
endif()
