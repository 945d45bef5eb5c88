# nomads._core is a thin layer, built once. It loads the libnomads that lies beside it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
if(NOT pybind11_DIR)
  execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
    OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
find_package(pybind11 CONFIG REQUIRED)

file(GLOB module_sources CONFIGURE_DEPENDS bindings/module/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${module_sources})
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(_core PRIVATE nomads ${CMAKE_DL_LIBS})
# It holds a whole search, so it is compiled beside the rest and not after it.
set_source_files_properties(bindings/module/python_game.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(_core PROPERTIES UNITY_BUILD ON
  INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path/lib,$ORIGIN/lib>)
