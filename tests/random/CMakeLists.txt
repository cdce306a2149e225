add_executable(dovetail_random expressions.cpp find_fault.cpp main.cpp random_pipeline.cpp statements.cpp varyings.cpp)
dovetail_set_defaults(dovetail_random)
target_link_libraries(dovetail_random PRIVATE dovetail_test_support)
add_test(NAME random_pipelines COMMAND dovetail_random check 1 20)
