# The library, its headers and the files for find_package(nomads). With NOMADS_PYTHON they go inside
# the Python package, so that a game from outside links the very library that Python loads.
include(CMakePackageConfigHelpers)

if(NOMADS_PYTHON)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME python)
  set(lib_folder nomads/lib)
  set(include_folder nomads/include)
  install(TARGETS _core DESTINATION nomads)
else()
  include(GNUInstallDirs)
  set(lib_folder ${CMAKE_INSTALL_LIBDIR})
  set(include_folder ${CMAKE_INSTALL_INCLUDEDIR})
endif()

install(TARGETS ${nomads_target} EXPORT nomads DESTINATION ${lib_folder}
  INCLUDES DESTINATION ${include_folder} ${include_folder}/nomads)
if(nomads_v3_folder)
  install(TARGETS nomads_v3 DESTINATION ${lib_folder}/${nomads_v3_folder})
endif()

install(DIRECTORY core search bindings DESTINATION ${include_folder}/nomads COMPONENT development
  FILES_MATCHING PATTERN *.h
  PATTERN layers.h EXCLUDE PATTERN whitening.h EXCLUDE  # these need Eigen
  PATTERN module EXCLUDE PATTERN python EXCLUDE)

set(config_folder ${lib_folder}/cmake/nomads)
write_basic_package_version_file(nomads-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT nomads NAMESPACE nomads:: FILE nomads-targets.cmake
  DESTINATION ${config_folder} COMPONENT development)
install(FILES cmake/nomads-config.cmake ${PROJECT_BINARY_DIR}/nomads-config-version.cmake
  DESTINATION ${config_folder} COMPONENT development)
