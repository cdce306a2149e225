# A sample of piglit. The target `piglit` runs all of it.
set(folder "${CMAKE_CURRENT_BINARY_DIR}/judge")
set(setup "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}" "${CMAKE_CURRENT_SOURCE_DIR}/setup" "${folder}"
          $<TARGET_LINKER_FILE:dovetail_vulkan> $<TARGET_LINKER_FILE:dovetail>
          "-Wl,-rpath,$<TARGET_FILE_DIR:dovetail>:$<TARGET_FILE_DIR:dovetail_vulkan>")
set(run python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${folder}")

add_test(NAME piglit.setup COMMAND ${setup})
add_test(NAME piglit.sample COMMAND ${run} --one-in 19 --at-least 250)
set_tests_properties(piglit.setup PROPERTIES FIXTURES_SETUP piglit)
set_tests_properties(piglit.sample PROPERTIES FIXTURES_REQUIRED piglit)
set_tests_properties(piglit.setup piglit.sample PROPERTIES SKIP_RETURN_CODE 77 LABELS d3dcheck)

add_custom_target(piglit COMMAND ${setup} COMMAND ${run} --at-least 5300 DEPENDS dovetail_vulkan USES_TERMINAL VERBATIM)
