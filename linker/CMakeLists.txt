file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dovetail_add_layer(SOURCES ${sources} USES dovetail_ir)
