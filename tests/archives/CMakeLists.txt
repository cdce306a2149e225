add_test(NAME archives COMMAND python3 -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME damaged_archives COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py" $<TARGET_FILE:spirv2dxil> 0 4)
set_tests_properties(archives damaged_archives PROPERTIES
                     ENVIRONMENT "SPIRV2DXIL=$<TARGET_FILE:spirv2dxil>;GLSLANG=${DOVETAIL_GLSLANG}")
