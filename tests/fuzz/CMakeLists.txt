option(DOVETAIL_LIBFUZZER "Build dovetail_libfuzzer; needs Clang and -fsanitize=fuzzer-no-link in the flags" OFF)
find_package(SPIRV-Headers REQUIRED)

add_library(dovetail_fuzz_targets OBJECT input.cpp mutator.cpp patch_target.cpp targets.cpp)
dovetail_set_defaults(dovetail_fuzz_targets)
target_compile_definitions(dovetail_fuzz_targets PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(dovetail_fuzz_targets PUBLIC dovetail_test_support SPIRV-Headers::SPIRV-Headers)

add_executable(dovetail_fuzz main.cpp)
dovetail_set_defaults(dovetail_fuzz)
target_link_libraries(dovetail_fuzz PRIVATE dovetail_fuzz_targets)

add_test(NAME compile_cases COMMAND python3 -B "${PROJECT_SOURCE_DIR}/tests/d3dcheck/compile_cases.py" cases
                                    --cache "${DOVETAIL_CASE_CACHE}")
set_tests_properties(compile_cases PROPERTIES FIXTURES_SETUP compiled_cases)
add_test(NAME damaged_input COMMAND dovetail_fuzz run all 0 1000 cases/pipelines.tsv cases)
set_tests_properties(damaged_input PROPERTIES FIXTURES_REQUIRED compiled_cases)

# Compiled always, so that it is linted and cannot rot.
add_library(dovetail_libfuzzer_entry OBJECT libfuzzer.cpp)
dovetail_set_defaults(dovetail_libfuzzer_entry)
target_link_libraries(dovetail_libfuzzer_entry PUBLIC dovetail_fuzz_targets)
if(DOVETAIL_LIBFUZZER)
  add_executable(dovetail_libfuzzer)
  target_link_libraries(dovetail_libfuzzer PRIVATE dovetail_libfuzzer_entry dovetail_fuzz_targets)
  target_link_options(dovetail_libfuzzer PRIVATE -fsanitize=fuzzer)
endif()
