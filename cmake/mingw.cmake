# A toolchain file for building the library for 64-bit Windows on Debian or Ubuntu.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
# The cache has a mutex, which GCC 12 offers only with POSIX threads.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

# The three dependencies are headers only, so the host's serve. They are in /usr/include, which must come after MinGW's
# own C library: GCC keeps a folder in the place where it is first named.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-idirafter /usr/include")
endforeach()
