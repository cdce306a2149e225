cmake_minimum_required(VERSION 3.22)
project(dovetail VERSION 0.1.0 DESCRIPTION "A pipeline linker and SPIR-V to DXIL translator" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(DOVETAIL_WERROR "Treat warnings as errors" OFF)

include(cmake/directx_headers.cmake)
include(cmake/layers.cmake)

add_subdirectory(ir)
add_subdirectory(dxil_emit)
add_subdirectory(linker)
add_subdirectory(translator)
add_subdirectory(service)

option(DOVETAIL_BUILD_CLI "Build spirv2dxil" ${PROJECT_IS_TOP_LEVEL})
if(DOVETAIL_BUILD_CLI)
  add_subdirectory(cli)
endif()

option(DOVETAIL_BUILD_BENCH "Build the benchmark" ${PROJECT_IS_TOP_LEVEL})
if(DOVETAIL_BUILD_BENCH)
  add_subdirectory(bench)
endif()

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
