# Builds the library and the self-test with MinGW. Under Wine, a C client must get the same bytes for every test case as
# on Linux.
source .ci/client.sh
install_packages g++-mingw-w64-x86-64-posix wine wine64
folder=$PWD/build-ci/windows
configure "$folder" --toolchain cmake/mingw.cmake -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF -DDOVETAIL_BUILD_CLI=OFF \
  -DDOVETAIL_BUILD_SELFTEST=ON -DDOVETAIL_WERROR=ON -DCMAKE_SHARED_LINKER_FLAGS=-static
build "$folder"
cmake --install "$folder" --prefix "$folder/installed" > /dev/null
x86_64-w64-mingw32-gcc-posix -std=c99 tests/package/client.c -o "$folder/installed/bin/client.exe" \
  -I"$folder/installed/include" -L"$folder/installed/lib" -ldovetail

cd "$client"
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
wine "$folder/installed/bin/client.exe" windows.bin < list
wineserver --wait
cmp linux.bin windows.bin
