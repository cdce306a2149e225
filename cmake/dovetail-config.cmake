# find_package(dovetail) gives dovetail::dovetail, dovetail_add_pipeline() and, if they were built, dovetail::vulkan
# and dovetail::spirv2dxil.
include("${CMAKE_CURRENT_LIST_DIR}/dovetail-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/dovetail_add_pipeline.cmake")
