find_package(benchmark REQUIRED)

add_executable(nomads_bench throughput.cpp)
target_link_libraries(nomads_bench PRIVATE nomads benchmark::benchmark)
