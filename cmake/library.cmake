# libnomads: core, the games, search, and the type-erased interface.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB nomads_sources CONFIGURE_DEPENDS core/*.cpp search/*.cpp search/*/*.cpp bindings/*.cpp)

# With CMAKE_UNITY_BUILD, as in wheels and sanitized builds, each group is compiled as one file.
set_source_files_properties(${nomads_sources} PROPERTIES UNITY_GROUP common)

foreach(game IN LISTS NOMADS_GAMES)
  set(class "")
  string(REPLACE "_" ";" words ${game})
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND class ${initial}${rest})
  endforeach()
  configure_file(bindings/game.cpp.in ${generated}/${game}.cpp @ONLY)
  file(GLOB game_sources CONFIGURE_DEPENDS games/${game}/*.cpp)
  list(APPEND game_sources ${generated}/${game}.cpp)
  set_source_files_properties(${game_sources} PROPERTIES UNITY_GROUP ${game})
  list(APPEND nomads_sources ${game_sources})

  # A game embeds its data with #include "games/NAME/FILE.json.inc", which is a string literal.
  file(GLOB data_files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS games/${game}/*.json)
  foreach(data IN LISTS data_files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data})
    file(READ ${data} text)
    file(CONFIGURE OUTPUT ${generated}/${data}.inc CONTENT "R\"json(@text@)json\"\n" @ONLY)
  endforeach()
endforeach()

# Programs include <nomads/core/game.h>, or "core/game.h". Our own files find each other by relative
# paths, so that a program's core/types.h is never taken for ours.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/nomads)
foreach(folder core games search bindings)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/include/nomads/${folder} SYMBOLIC)
endforeach()

function(nomads_add_library target folder)
  add_library(${target} SHARED ${nomads_sources})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME nomads EXPORT_NAME nomads LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder}
    VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${generated})
  target_include_directories(${target} SYSTEM PRIVATE ${NOMADS_EIGEN_INCLUDE} ${NOMADS_JSON_INCLUDE})
  target_compile_features(${target} PUBLIC cxx_std_20)
  # With no fused multiply-add, a seed gives the same search on every machine.
  target_compile_options(${target} PUBLIC -ffp-contract=off -fno-math-errno)
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  target_link_libraries(${target} PUBLIC Threads::Threads PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # The library calls its own copies of templates, never those of a program built for a lesser CPU.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  endif()
endfunction()

set(for_v3 OFF)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(for_v3 ${NOMADS_X86_64_V3})
endif()

# Objects for the two instruction sets are never linked together. Those for x86-64-v3 always belong
# to nomads_v3, so that ccache knows them whether or not the plain ones are built.
if(for_v3 STREQUAL ONLY)
  set(nomads_target nomads_v3)
  nomads_add_library(nomads_v3 "")
  add_library(nomads ALIAS nomads_v3)
  # On an older processor the loader then refuses the library, which is better than a crash.
  target_link_options(nomads_v3 PRIVATE LINKER:-z,x86-64-v3)
else()
  set(nomads_target nomads)
  nomads_add_library(nomads "")
  if(for_v3)
    # The loader of glibc 2.33 and later takes this copy where the processor can run it.
    set(nomads_v3_folder glibc-hwcaps/x86-64-v3)
    nomads_add_library(nomads_v3 ${nomads_v3_folder})
  endif()
endif()
if(for_v3)
  target_compile_options(nomads_v3 PRIVATE -march=x86-64-v3)
endif()
add_library(nomads::nomads ALIAS ${nomads_target})
