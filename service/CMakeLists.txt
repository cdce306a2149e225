file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/mesa/spirv_to_dxil.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/patch/patch.cpp")
set(identity "${CMAKE_CURRENT_BINARY_DIR}/identity.cpp")
dovetail_add_layer(SOURCES ${sources} "${identity}" USES dovetail_ir dovetail_translator dovetail_linker dovetail_dxil_emit)
set_source_files_properties("${identity}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(dovetail_service PUBLIC include)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(dovetail_service SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" ${DOVETAIL_DIRECTX_INCLUDES})

set(layers ir translator linker dxil_emit service)
set(hashed "")
foreach(layer IN LISTS layers)
  set(folder "${PROJECT_SOURCE_DIR}/${layer}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${folder}/*.cpp" "${folder}/*.h" "${folder}/*.def")
  list(APPEND hashed ${files})
endforeach()
list(JOIN hashed "\n" lines)
file(CONFIGURE OUTPUT hashed.txt CONTENT "${lines}\n")
list(TRANSFORM hashed PREPEND "${PROJECT_SOURCE_DIR}/")
math(EXPR version_number "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
add_custom_command(
  OUTPUT "${identity}"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=hashed.txt "-DOUTPUT=${identity}"
          "-DVERSION_NUMBER=${version_number}"
          "-DTOOLCHAIN=${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SIZEOF_VOID_P}-${CMAKE_CXX_COMPILER_ID}"
          -P "${PROJECT_SOURCE_DIR}/cmake/build_id.cmake"
  DEPENDS ${hashed} identity.cpp.in "${CMAKE_CURRENT_BINARY_DIR}/hashed.txt" "${PROJECT_SOURCE_DIR}/cmake/build_id.cmake"
  VERBATIM)
add_custom_target(dovetail_identity DEPENDS "${identity}")
add_dependencies(dovetail_service dovetail_identity)

# A project in C alone does not know what a C++ compiler would link.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} gcc_s)
list(REMOVE_DUPLICATES runtime)
set(DOVETAIL_CXX_RUNTIME ${runtime} PARENT_SCOPE)
list(TRANSFORM runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>" OUTPUT_VARIABLE runtime_for_c)

# The library that users link: the layers' objects, and nothing of their include paths.
add_subdirectory(patch)
list(APPEND layers patch)
add_library(dovetail)
add_library(dovetail::dovetail ALIAS dovetail)
foreach(layer IN LISTS layers)
  target_sources(dovetail PRIVATE $<TARGET_OBJECTS:dovetail_${layer}>)
endforeach()
target_include_directories(dovetail PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(dovetail PROPERTIES LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(dovetail_service PRIVATE DOVETAIL_BUILDING_SHARED)
  if(NOT WIN32 AND NOT APPLE)
    # Hidden visibility does not reach the templates that we instantiate from the standard library.
    target_link_options(dovetail PRIVATE "LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  endif()
else()
  target_link_libraries(dovetail INTERFACE ${runtime_for_c})
endif()

if(DOVETAIL_BUILD_MESA_API)
  add_subdirectory(mesa)
endif()
