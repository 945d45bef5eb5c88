# Built with the library, or by itself against an installed one.
cmake_minimum_required(VERSION 3.22)
project(nomads_bench LANGUAGES CXX)

if(NOT TARGET nomads::nomads)
  find_package(nomads REQUIRED)
endif()
find_package(benchmark CONFIG)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Google Benchmark is missing. On Debian or Ubuntu: apt-get install libbenchmark-dev")
endif()

add_executable(nomads_bench throughput.cpp)
target_link_libraries(nomads_bench PRIVATE nomads::nomads benchmark::benchmark)
