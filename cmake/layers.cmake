# How the project's targets are made.

# A release build compiles each target as one translation unit. That takes half as long, and the code runs as fast as
# with link-time optimisation, yet links with any compiler.
if(NOT DEFINED CMAKE_UNITY_BUILD AND CMAKE_BUILD_TYPE MATCHES "Rel")
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

function(dovetail_set_defaults target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${DOVETAIL_WERROR}>:/WX>)
  else()
    # Folded constants must not depend on whether the host fuses a multiply and an add.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                                             $<$<BOOL:${DOVETAIL_WERROR}>:-Werror>)
  endif()
  if(NOT MSVC AND CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
    # Nor on the x87 unit, which rounds twice.
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # It misfires on "text" + std::string at -O3.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# Makes the current folder the object library dovetail_<folder>.
function(dovetail_add_layer)
  cmake_parse_arguments(PARSE_ARGV 0 LAYER "" "" "SOURCES;USES")
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  set(target dovetail_${folder})
  add_library(${target} OBJECT ${LAYER_SOURCES})
  dovetail_set_defaults(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${target} PUBLIC ${LAYER_USES})
  if(NOT WIN32 AND NOT APPLE)
    # So that the linker can drop what only the tests call.
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # These parts of -O3 add a tenth to the library's size, and under 1% to its speed.
    target_compile_options(${target} PRIVATE -fno-ipa-cp-clone -fno-unswitch-loops -fno-split-loops -fno-split-paths
      -fno-version-loops-for-strides -fno-loop-unroll-and-jam -fvect-cost-model=very-cheap -falign-jumps=1
      -falign-labels=1 -fno-reorder-blocks-and-partition)
    # It loads two fields at once that were just stored one by one, which stalls.
    target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
  endif()

  # The repository's root is on no include path. Each layer exports a folder that forwards to its own headers only,
  # so including a layer that is not in USES fails to compile.
  set(exported "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(GLOB_RECURSE headers RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS "*.h" "*.def")
  foreach(header IN LISTS headers)
    get_filename_component(header_folder "${exported}/${header}" DIRECTORY)
    file(RELATIVE_PATH original "${header_folder}" "${PROJECT_SOURCE_DIR}/${header}")
    file(CONFIGURE OUTPUT "${exported}/${header}" CONTENT "#include \"${original}\"\n")
  endforeach()
  target_include_directories(${target} PUBLIC "${exported}")
endfunction()
