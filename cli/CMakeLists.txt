find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
include(../cmake/spirv_tools.cmake)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dovetail_add_layer(SOURCES ${sources} USES dovetail::vulkan)
# For adapter/newer_vulkan.h, which describes Vulkan and not the adapter.
target_include_directories(dovetail_cli PRIVATE "${PROJECT_BINARY_DIR}/adapter/include")
target_link_libraries(dovetail_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${DOVETAIL_SPIRV_TOOLS}
                                           Threads::Threads ${CMAKE_DL_LIBS})

# Loading a shared library takes longer than translating a pipeline, so zlib, spdlog and the C++ runtime are linked in.
# spdlog's own header-only target would still load fmt, where that is packaged apart.
target_include_directories(dovetail_cli SYSTEM PRIVATE $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(dovetail_cli PRIVATE FMT_HEADER_ONLY=1
                           $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_COMPILE_DEFINITIONS>)
find_path(DOVETAIL_ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_library(DOVETAIL_ZLIB NAMES libz.a zlibstatic z zlib REQUIRED)
target_include_directories(dovetail_cli SYSTEM PRIVATE "${DOVETAIL_ZLIB_INCLUDE_DIR}")
target_link_libraries(dovetail_cli PRIVATE "${DOVETAIL_ZLIB}")

add_executable(spirv2dxil)
add_executable(dovetail::spirv2dxil ALIAS spirv2dxil)
target_link_libraries(spirv2dxil PRIVATE dovetail_cli)
set_target_properties(spirv2dxil PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT MSVC AND NOT APPLE AND NOT BUILD_SHARED_LIBS)
  target_link_options(spirv2dxil PRIVATE -static-libstdc++ -static-libgcc)
endif()
