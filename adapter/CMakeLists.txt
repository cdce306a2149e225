# dovetail::vulkan, a client of dovetail.h and of Vulkan's header. It needs no Vulkan loader.
find_path(DOVETAIL_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dovetail_add_layer(SOURCES ${sources})
target_include_directories(dovetail_adapter PUBLIC include ../service/include)
target_include_directories(dovetail_adapter SYSTEM PUBLIC "${DOVETAIL_VULKAN_INCLUDE_DIR}")

add_library(dovetail_vulkan $<TARGET_OBJECTS:dovetail_adapter>)
add_library(dovetail::vulkan ALIAS dovetail_vulkan)
target_link_libraries(dovetail_vulkan PUBLIC dovetail)
target_include_directories(dovetail_vulkan PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(dovetail_vulkan SYSTEM PUBLIC $<BUILD_INTERFACE:${DOVETAIL_VULKAN_INCLUDE_DIR}>)
set_target_properties(dovetail_vulkan PROPERTIES EXPORT_NAME vulkan LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                                                 SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(dovetail_adapter PRIVATE DOVETAIL_VK_BUILDING_SHARED)
  if(NOT WIN32 AND NOT APPLE)
    target_link_options(dovetail_vulkan PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/service/exports.map")
    set_target_properties(dovetail_vulkan PROPERTIES INSTALL_RPATH "$ORIGIN")
  endif()
endif()
