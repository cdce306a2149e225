# Sets DOVETAIL_DIRECTX_INCLUDES. We use only the headers, and not the libraries that the package also has.
# Debian ships DirectX-Headers with a pkg-config file only.
if(NOT TARGET Microsoft::DirectX-Headers)
  find_package(directx-headers CONFIG QUIET)
endif()
if(TARGET Microsoft::DirectX-Headers)
  get_target_property(DOVETAIL_DIRECTX_INCLUDES Microsoft::DirectX-Headers INTERFACE_INCLUDE_DIRECTORIES)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(DIRECTX_HEADERS REQUIRED DirectX-Headers)
  set(DOVETAIL_DIRECTX_INCLUDES ${DIRECTX_HEADERS_INCLUDE_DIRS})
endif()
if(WIN32)
  # A Linux host's package adds stand-ins for Windows' headers, which would hide the real ones in a cross build.
  list(FILTER DOVETAIL_DIRECTX_INCLUDES EXCLUDE REGEX "wsl/stubs")
endif()
