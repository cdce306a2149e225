file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dovetail_add_layer(SOURCES ${sources} USES dovetail_ir)
target_include_directories(dovetail_dxil_emit SYSTEM PRIVATE ${DOVETAIL_DIRECTX_INCLUDES})
