# Nothing is downloaded. Eigen and nlohmann/json come from the system, or from the Python packages
# that pip installs as build requirements. Both are header-only, and private to the library.
find_package(Threads REQUIRED)
# Without OpenMP, threads are std::thread. ThreadSanitizer cannot see libgomp's barriers.
if(NOT NOMADS_SANITIZE MATCHES thread)
  find_package(OpenMP COMPONENTS CXX)
endif()

find_path(NOMADS_EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3 cmeel.prefix/include/eigen3)
if(NOT NOMADS_EIGEN_INCLUDE)
  message(FATAL_ERROR "Eigen is missing. On Debian or Ubuntu: apt-get install libeigen3-dev")
endif()

find_path(NOMADS_JSON_INCLUDE nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include)
if(NOT NOMADS_JSON_INCLUDE)
  message(FATAL_ERROR "nlohmann/json is missing. On Debian or Ubuntu: apt-get install nlohmann-json3-dev")
endif()
message(STATUS "Eigen: ${NOMADS_EIGEN_INCLUDE}; nlohmann/json: ${NOMADS_JSON_INCLUDE}")
