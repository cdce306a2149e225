find_package(Threads REQUIRED)

add_executable(dovetail-bench main.cpp workload.cpp)
dovetail_set_defaults(dovetail-bench)
target_link_libraries(dovetail-bench PRIVATE dovetail::dovetail Threads::Threads)
set_target_properties(dovetail-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Only that the modes run: speed is never a test.
if(BUILD_TESTING)
  add_test(NAME bench COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/bench.py" --build "${PROJECT_BINARY_DIR}"
                              warm first threads cache specialize memory single batch)
endif()
