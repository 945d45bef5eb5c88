# A game from outside the tree. Copy this folder anywhere: it needs only an installed nomads.
cmake_minimum_required(VERSION 3.22)
project(kuhn_poker LANGUAGES CXX)

if(NOT TARGET nomads::nomads)
  find_package(nomads 0.1 REQUIRED)
endif()

add_library(kuhn_poker_game OBJECT kuhn_poker.cpp register.cpp)
set_target_properties(kuhn_poker_game PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(kuhn_poker_game PUBLIC nomads::nomads)

add_executable(check check.cpp)
target_link_libraries(check PRIVATE kuhn_poker_game)

option(KUHN_POKER_PYTHON "Build the extension module, against the Python package's nomads" ON)
if(KUHN_POKER_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  Python_add_library(kuhn_poker MODULE WITH_SOABI module.cpp)
  target_link_libraries(kuhn_poker PRIVATE kuhn_poker_game)
endif()
