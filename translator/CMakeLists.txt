find_package(SPIRV-Headers REQUIRED)

# Error messages name enumerants, and Debian 12's headers have no function for that, so list them from the header.
get_target_property(header_folders SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(DOVETAIL_SPIRV_HEADER spirv/unified1/spirv.hpp11 PATHS ${header_folders} REQUIRED NO_DEFAULT_PATH
          NO_CMAKE_FIND_ROOT_PATH)
file(READ "${DOVETAIL_SPIRV_HEADER}" header)
set(tables "")
foreach(kind BuiltIn Capability ExecutionMode ExecutionModel Op StorageClass)
  string(REGEX MATCH "enum class ${kind} : unsigned {[^}]*}" body "${header}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+ = [0-9]+," rows "${body}")
  list(TRANSFORM rows REPLACE "(.*) = (.*)," "\" \\2=\\1\"\n")
  list(JOIN rows "" rows)
  string(APPEND tables "constexpr const char* k${kind}Names =\n${rows}\" \";\n")
endforeach()
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/spirv_names.inc" CONTENT "${tables}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dovetail_add_layer(SOURCES ${sources} USES dovetail_ir)
target_include_directories(dovetail_translator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(dovetail_translator PRIVATE SPIRV-Headers::SPIRV-Headers)
