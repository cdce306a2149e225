# Sets DOVETAIL_SPIRV_TOOLS. The static library spares spirv2dxil a load at each start, but not every package has it.
find_package(SPIRV-Tools REQUIRED)
if(TARGET SPIRV-Tools-static)
  set(DOVETAIL_SPIRV_TOOLS SPIRV-Tools-static)
else()
  set(DOVETAIL_SPIRV_TOOLS SPIRV-Tools)
endif()
