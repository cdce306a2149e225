# The layer and the scene build like any other code. The harness needs vkd3d, so its test builds it.
find_package(Vulkan QUIET)
find_package(PNG QUIET)
set(missing "")
if(NOT Vulkan_FOUND OR NOT PNG_FOUND OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(missing "a 64-bit build with Vulkan's headers and libpng")
else()
  # Against Microsoft's headers, as on Windows. The test compiles the same files against vkd3d's.
  add_library(sample_layer OBJECT commands.cpp descriptors.cpp fixed_function.cpp layouts.cpp pipelines.cpp)
  target_include_directories(sample_layer SYSTEM PRIVATE ${DOVETAIL_DIRECTX_INCLUDES})
  target_link_libraries(sample_layer PRIVATE dovetail::vulkan)

  add_library(sample_scene STATIC scene/landscape.cpp scene/objects.cpp)
  foreach(target sample_layer sample_scene)
    dovetail_set_defaults(${target})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE Vulkan::Headers)
  endforeach()
endif()

if(NOT BUILD_TESTING OR NOT TARGET spirv2dxil)
  return()
endif()

if(missing)
  add_test(NAME sample_layer
           COMMAND sh -c "echo 'The sample needs ${missing}.'; test \"$CI\" = true || exit 77; exit 1")
  set_tests_properties(sample_layer PROPERTIES SKIP_RETURN_CODE 77 LABELS d3dcheck)
  return()
endif()

file(GLOB shaders CONFIGURE_DEPENDS scene/shaders/*)
file(GLOB includes scene/shaders/*.glsl)
list(REMOVE_ITEM shaders ${includes})
set(modules "")
foreach(shader IN LISTS shaders)
  get_filename_component(name "${shader}" NAME)
  add_custom_command(OUTPUT ${name}.spv DEPENDS "${shader}" ${includes} VERBATIM
                     COMMAND "${DOVETAIL_GLSLANG}" --quiet --target-env vulkan1.1 "${shader}" -o ${name}.spv)
  list(APPEND modules ${name}.spv)
endforeach()
add_custom_target(sample_shaders ALL DEPENDS ${modules})

separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
add_test(NAME sample_layer
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/harness/run" "${PROJECT_BINARY_DIR}/tests/d3dcheck/checker" . .
                 $<TARGET_FILE:sample_scene> $<TARGET_LINKER_FILE:dovetail_vulkan> $<TARGET_LINKER_FILE:dovetail>
                 "-Wl,-rpath,$<TARGET_FILE_DIR:dovetail>:$<TARGET_FILE_DIR:dovetail_vulkan>"
                 ${PNG_LIBRARIES} ${flags})
set_tests_properties(sample_layer PROPERTIES FIXTURES_REQUIRED d3dcheck SKIP_RETURN_CODE 77 LABELS d3dcheck
                                             ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
