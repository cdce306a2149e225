# find_package(dovetail) gives dovetail::dovetail, dovetail_add_pipeline() and, if it was built, dovetail::spirv2dxil.
include("${CMAKE_CURRENT_LIST_DIR}/dovetail-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/dovetail_add_pipeline.cmake")
