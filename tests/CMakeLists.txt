find_package(GTest REQUIRED)
include(../cmake/spirv_tools.cmake)
find_program(DOVETAIL_GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(DOVETAIL_SPIRV_OPT spirv-opt REQUIRED)
# Later versions have dropped typed pointers, and would not tell us if ours were wrong.
find_program(DOVETAIL_LLVM_DIS llvm-dis-14 REQUIRED)
find_program(DOVETAIL_LLI lli-14 REQUIRED)
set(DOVETAIL_CASE_CACHE "${PROJECT_BINARY_DIR}/case-cache" CACHE PATH "Where tests keep the modules of tests/cases")

# Tests reach into the layers, so this archive holds their objects.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(dovetail_test_support STATIC ${support_sources} ../cli/dxil_validator.cpp d3dcheck/linkage.cpp)
dovetail_set_defaults(dovetail_test_support)
# The validator's objects are not of the classes that we declare for them, which COM allows and the sanitizer does not.
set_source_files_properties(../cli/dxil_validator.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-fno-sanitize=vptr>)
target_link_libraries(dovetail_test_support PUBLIC dovetail_ir dovetail_translator dovetail_linker dovetail_dxil_emit
                                                   dovetail_service dovetail_patch dovetail_mesa dovetail_adapter)
target_link_libraries(dovetail_test_support PUBLIC GTest::gmock ${DOVETAIL_SPIRV_TOOLS} ${CMAKE_DL_LIBS})
target_include_directories(dovetail_test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(dovetail_test_support
  PUBLIC DOVETAIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DOVETAIL_LLI="${DOVETAIL_LLI}"
  PRIVATE DOVETAIL_GLSLANG="${DOVETAIL_GLSLANG}" DOVETAIL_SPIRV_OPT="${DOVETAIL_SPIRV_OPT}"
          DOVETAIL_LLVM_DIS="${DOVETAIL_LLVM_DIS}")

add_executable(dovetail_tests)
target_link_libraries(dovetail_tests PRIVATE dovetail_test_support GTest::gmock_main)
add_test(NAME dovetail_tests COMMAND dovetail_tests)

function(dovetail_test_settings target)
  dovetail_set_defaults(${target})
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  target_link_libraries(${target} PUBLIC dovetail_test_support)
endfunction()

# Adds the sources to dovetail_tests, and makes a program of them alone that is not built by default.
function(dovetail_add_tests name)
  add_library(${name}_object OBJECT ${ARGN})
  dovetail_test_settings(${name}_object)
  set_target_properties(${name}_object PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  add_executable(${name} EXCLUDE_FROM_ALL)
  target_link_libraries(${name} PRIVATE ${name}_object GTest::gmock_main)
  target_link_libraries(dovetail_tests PRIVATE ${name}_object)
endfunction()

# NAME_test.cpp here is the target NAME_test.
file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  dovetail_add_tests(${name} "${source}")
endforeach()

# A layer's folder is the target LAYER_test, which a unity build compiles at once, since GoogleTest's headers cost
# more than most files do. LAYER/NAME_test.cpp alone is the target LAYER_NAME_test.
foreach(layer ir translator linker dxil_emit service adapter cli)
  file(GLOB test_sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${layer}_test.cpp")
    target_sources(${layer}_test_object PRIVATE ${test_sources})
  else()
    dovetail_add_tests(${layer}_test ${test_sources})
  endif()
  if(layer STREQUAL "cli")
    continue()  # Its tests need the programs below.
  endif()
  foreach(source IN LISTS test_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${layer}_${name} EXCLUDE_FROM_ALL "${source}")
    dovetail_test_settings(${layer}_${name})
    set_target_properties(${layer}_${name} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${layer}_${name} PRIVATE GTest::gmock_main)
  endforeach()
endforeach()

# The engine guide's example, which a test includes.
set(guide "${PROJECT_SOURCE_DIR}/docs/engines.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${guide}")
file(READ "${guide}" guide)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${guide}")
file(GENERATE OUTPUT engine_example.inc CONTENT "${CMAKE_MATCH_1}")
foreach(target service_test_object service_engine_guide_test)
  target_compile_definitions(${target} PRIVATE DOVETAIL_ENGINE_EXAMPLE="${CMAKE_CURRENT_BINARY_DIR}/engine_example.inc")
endforeach()

# The embedding guide's examples, compiled as they stand there.
set(guide "${PROJECT_SOURCE_DIR}/docs/embedding.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${guide}")
file(READ "${guide}" guide)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${guide}")
file(GENERATE OUTPUT adapter_example.cpp CONTENT "${CMAKE_MATCH_1}")
add_library(adapter_example OBJECT "${CMAKE_CURRENT_BINARY_DIR}/adapter_example.cpp")
dovetail_set_defaults(adapter_example)
set_target_properties(adapter_example PROPERTIES UNITY_BUILD OFF)
target_include_directories(adapter_example SYSTEM PRIVATE ${DOVETAIL_DIRECTX_INCLUDES})
target_compile_options(adapter_example PRIVATE $<$<NOT:$<BOOL:${WIN32}>>:-include wsl/winadapter.h>)
target_link_libraries(adapter_example PRIVATE dovetail::vulkan)

string(REGEX MATCH "```c\n([^`]*)```" example "${guide}")
file(GENERATE OUTPUT embedding_example.c CONTENT "${CMAKE_MATCH_1}")
add_executable(embedding_example "${CMAKE_CURRENT_BINARY_DIR}/embedding_example.c")
dovetail_set_defaults(embedding_example)
set_target_properties(embedding_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(embedding_example PRIVATE dovetail::dovetail)

add_dependencies(cli_test_object spirv2dxil embedding_example)
target_compile_definitions(cli_test_object PRIVATE DOVETAIL_CLI="$<TARGET_FILE:spirv2dxil>"
  DOVETAIL_EMBEDDING_EXAMPLE="$<TARGET_FILE:embedding_example>" DOVETAIL_C_COMPILER="${CMAKE_C_COMPILER}")

add_subdirectory(archives)
add_subdirectory(d3dcheck)
add_subdirectory(fuzz)
add_subdirectory(piglit)
add_subdirectory(random)
add_subdirectory(released)
