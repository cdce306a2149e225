# Runs tests/cases through the checker. A fixture fetches and builds the checker into the build folder.
if(NOT TARGET spirv2dxil)
  return()
endif()

set(checker_folder ${CMAKE_CURRENT_BINARY_DIR}/checker)
add_test(NAME d3dcheck.setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup ${checker_folder})
set_tests_properties(d3dcheck.setup PROPERTIES FIXTURES_SETUP d3dcheck SKIP_RETURN_CODE 77 LABELS d3dcheck)

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

function(add_case_test folder variant)
  set(name d3dcheck.${folder}.${variant})
  add_test(NAME ${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-cases $<TARGET_FILE:spirv2dxil>
                   ${PROJECT_SOURCE_DIR}/tests/cases/${folder} --checker ${checker_folder}/d3dcheck -j ${cores} -v ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED d3dcheck SKIP_RETURN_CODE 77 LABELS d3dcheck
                                          PROCESSORS ${cores})
endfunction()

foreach(folder core full)
  foreach(form plain optimised debug)
    add_case_test(${folder} ${form} --form ${form})
  endforeach()
  add_case_test(${folder} flatten-all "--flags=--flatten all")
  add_case_test(${folder} flatten-none "--flags=--flatten 0")
  add_case_test(${folder} unoptimised --flags=-O0)
endforeach()
add_case_test(core apart --apart)
add_case_test(validate-only plain --validate-only)
add_case_test(modern plain --validate-only)
add_case_test(refused plain --validate-only)
