# Runs tests/cases through the checker. A fixture fetches and builds the checker into the build folder.
if(NOT TARGET spirv2dxil)
  return()
endif()

set(checker_folder ${CMAKE_CURRENT_BINARY_DIR}/checker)
add_test(NAME d3dcheck.setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup ${checker_folder})
set_tests_properties(d3dcheck.setup PROPERTIES FIXTURES_SETUP d3dcheck SKIP_RETURN_CODE 77 LABELS d3dcheck)

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
get_filename_component(llvm_folder "${DOVETAIL_LLVM_DIS}" DIRECTORY)

set(translator $<TARGET_FILE:spirv2dxil>)
function(add_case_test folder variant)
  get_filename_component(group ${folder} NAME)
  set(name d3dcheck.${group}.${variant})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-cases ${translator} ${folder}
                                --checker ${checker_folder}/d3dcheck --cache ${DOVETAIL_CASE_CACHE}
                                -j ${cores} -v ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED "d3dcheck;d3dcheck.random" SKIP_RETURN_CODE 77
                                          LABELS d3dcheck PROCESSORS ${cores}
                                          ENVIRONMENT_MODIFICATION "PATH=path_list_append:${llvm_folder}")
endfunction()

set(cases ${PROJECT_SOURCE_DIR}/tests/cases)
set(random ${CMAKE_CURRENT_BINARY_DIR}/random)
add_test(NAME d3dcheck.write-random COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/random_cases.py ${random} --count 10)
set_tests_properties(d3dcheck.write-random PROPERTIES FIXTURES_SETUP d3dcheck.random LABELS d3dcheck)

foreach(folder ${cases}/core ${cases}/full ${random})
  foreach(form plain optimised debug)
    add_case_test(${folder} ${form} --form ${form})
  endforeach()
  add_case_test(${folder} flatten-all "--flags=--flatten all")
  add_case_test(${folder} flatten-none "--flags=--flatten 0")
  add_case_test(${folder} unoptimised --flags=-O0)
endforeach()
foreach(folder core full)
  add_case_test(${cases}/${folder} apart --apart)
endforeach()
foreach(folder core full validate-only modern)
  add_case_test(${cases}/${folder} apart-linkage --apart --linkage-only)
endforeach()
add_case_test(${cases}/core bindless --bindless --validate-only)
add_case_test(${cases}/rays unoptimised --validate-only --flags=-O0)
add_case_test(${cases}/rays optimised --validate-only --form optimised)
foreach(folder validate-only modern rays refused)
  add_case_test(${cases}/${folder} plain --validate-only)
endforeach()

set(patched ${CMAKE_CURRENT_BINARY_DIR}/patched)
add_test(NAME d3dcheck.write-patched COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/patch_cases.py ${patched})
set_tests_properties(d3dcheck.write-patched PROPERTIES FIXTURES_SETUP d3dcheck.random LABELS d3dcheck)
function(add_patched_test)
  set(translator ${CMAKE_CURRENT_SOURCE_DIR}/patching_translator.py)
  add_case_test(${patched} plain)
endfunction()
add_patched_test()
set_tests_properties(d3dcheck.patched.plain PROPERTIES ENVIRONMENT SPIRV2DXIL=$<TARGET_FILE:spirv2dxil>)
