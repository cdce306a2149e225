# Run as a script at build time. Hashes all that decides the library's output and the layout of its structs, so that a
# cache from any other build opens as empty.
#
# ROOT: the repository. LIST: a file of paths from there. TOOLCHAIN: any text. VERSION_NUMBER, OUTPUT: for the source.
file(STRINGS "${LIST}" sources)
set(everything "${TOOLCHAIN}")
foreach(source IN LISTS sources)
  file(SHA256 "${ROOT}/${source}" hash)
  string(APPEND everything " ${source} ${hash}")
endforeach()
string(SHA256 hash "${everything}")
string(SUBSTRING "${hash}" 0 32 hash)
string(REGEX REPLACE "(..)" "0x\\1," BUILD_ID "${hash}")
configure_file("${ROOT}/service/identity.cpp.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
