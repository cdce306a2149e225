# The patcher and the hash that it needs. They are part of the whole library, and also a library of their own for
# programs that ship no translator. The C compiler links that one, which shows that it needs no C++ runtime.
add_library(dovetail_patch OBJECT patch.cpp "${PROJECT_SOURCE_DIR}/dxil_emit/container/hash.cpp")
dovetail_set_defaults(dovetail_patch)
target_include_directories(dovetail_patch PRIVATE "${PROJECT_SOURCE_DIR}" ../include)
target_compile_options(dovetail_patch PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-fno-exceptions;-U_GLIBCXX_ASSERTIONS>")
target_compile_definitions(dovetail_patch PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:DOVETAIL_BUILDING_SHARED>)
set_target_properties(dovetail_patch PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                VISIBILITY_INLINES_HIDDEN ON)

add_library(dovetail_patcher $<TARGET_OBJECTS:dovetail_patch>)
add_library(dovetail::patch ALIAS dovetail_patcher)
target_include_directories(dovetail_patcher PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/service/include>)
set_target_properties(dovetail_patcher PROPERTIES EXPORT_NAME patch OUTPUT_NAME dovetail_patch LINKER_LANGUAGE C
                                                  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
