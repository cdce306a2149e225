# A project of a user's, in C alone. `run` copies it out of the checkout.
cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES C)
include(CTest)  # Our BUILD_TESTING must not turn on Dovetail's.

if(DEFINED DOVETAIL_URL)
  include(FetchContent)
  FetchContent_Declare(dovetail GIT_REPOSITORY "${DOVETAIL_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(dovetail)
else()
  find_package(dovetail 0.1 REQUIRED)
endif()

add_executable(client client.c)
set_target_properties(client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(client PRIVATE dovetail::dovetail)

add_executable(patch_client patch_client.c)
target_link_libraries(patch_client PRIVATE dovetail::patch)

if(TARGET dovetail::spirv_to_dxil)
  foreach(library spirv_to_dxil spirv_to_dxil_static)
    add_executable(${library}_client mesa_client.c)
    target_link_libraries(${library}_client PRIVATE dovetail::${library})
  endforeach()
endif()

if(TARGET dovetail::vulkan)
  add_executable(vulkan_client vulkan_client.c)
  target_link_libraries(vulkan_client PRIVATE dovetail::vulkan)
endif()

if(TARGET dovetail::spirv2dxil)
  dovetail_add_pipeline(unlit ALL MODULES model.vert.spv unlit.frag.spv ROOT_SIGNATURE root.bin)
endif()
