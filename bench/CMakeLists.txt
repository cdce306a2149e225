find_package(Threads REQUIRED)

add_executable(dovetail-bench main.cpp workload.cpp)
dovetail_set_defaults(dovetail-bench)
target_link_libraries(dovetail-bench PRIVATE dovetail::dovetail Threads::Threads)
set_target_properties(dovetail-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(dovetail-bench-patch patch.cpp)
dovetail_set_defaults(dovetail-bench-patch)
target_link_libraries(dovetail-bench-patch PRIVATE dovetail::dovetail)
set_target_properties(dovetail-bench-patch PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(Vulkan QUIET)
if(Vulkan_FOUND AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_package(SPIRV-Headers REQUIRED)
  add_executable(dovetail-amd-stats amd/main.cpp amd/rebind.cpp)
  dovetail_set_defaults(dovetail-amd-stats)
  target_link_libraries(dovetail-amd-stats PRIVATE Vulkan::Vulkan SPIRV-Headers::SPIRV-Headers)
  set_target_properties(dovetail-amd-stats PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

# Only that the modes run: speed is never a test.
if(BUILD_TESTING)
  add_test(NAME bench COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/bench.py" --build "${PROJECT_BINARY_DIR}"
                              warm first threads cache specialize memory single batch)
endif()
