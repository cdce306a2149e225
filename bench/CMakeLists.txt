find_package(Threads REQUIRED)

add_executable(dovetail-bench main.cpp workload.cpp)
dovetail_set_defaults(dovetail-bench)
target_link_libraries(dovetail-bench PRIVATE dovetail::dovetail Threads::Threads)
set_target_properties(dovetail-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
