file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/container/hash.cpp") # It goes with service/patch.
dovetail_add_layer(SOURCES ${sources} USES dovetail_ir)
target_include_directories(dovetail_dxil_emit SYSTEM PRIVATE ${DOVETAIL_DIRECTX_INCLUDES})
