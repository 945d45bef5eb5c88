find_package(GTest CONFIG)
if(NOT TARGET GTest::gmock)
  message(FATAL_ERROR "GoogleTest is missing. On Debian or Ubuntu: apt-get install libgmock-dev")
endif()
include(GoogleTest)

# One program from the files of some folders. Its headers are slow to compile, so a unity build
# reads them once for all the files.
function(nomads_add_tests name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name}_tests PRIVATE nomads GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}/ NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

nomads_add_tests(library core search bindings games)
foreach(game IN LISTS NOMADS_GAMES)
  nomads_add_tests(${game} games/${game})
endforeach()
