# Builds the library with MinGW. Under Wine, a C client must get the same bytes for every test case as on Linux.
install_packages "${BUILD_PACKAGES[@]}" g++-mingw-w64-x86-64-posix wine wine64
folder=$PWD/build-ci/windows
configure "$folder" --toolchain cmake/mingw.cmake -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF -DDOVETAIL_BUILD_CLI=OFF \
  -DDOVETAIL_WERROR=ON -DCMAKE_SHARED_LINKER_FLAGS=-static
build "$folder"
cmake --install "$folder" --prefix "$folder/installed" > /dev/null
x86_64-w64-mingw32-gcc-posix -std=c99 tests/package/client.c -o "$folder/installed/bin/client.exe" \
  -I"$folder/installed/include" -L"$folder/installed/lib" -ldovetail

configure build
build build dovetail
cc -std=c99 -c tests/package/client.c -Iservice/include -o "$folder/client.o"
c++ "$folder/client.o" build/service/libdovetail.a -o "$folder/client"

# Compiles a case, and prints its modules as one line.
compile_case() {
  local source modules=() environment
  environment=$(cat "$1/target-env" 2> /dev/null || echo vulkan1.1)
  for source in "$1"/shader.*; do
    modules+=("modules/${source//\//-}.spv")
    if [[ $source == *.spvasm ]]; then
      spirv-as --target-env "$environment" "$source" -o "$folder/${modules[-1]}"
    else
      glslangValidator --quiet --target-env "$environment" -Itests/cases/include "$source" -o "$folder/${modules[-1]}" >&2
    fi
  done
  echo "${modules[*]}"
}
export -f compile_case
export folder
mkdir -p "$folder/modules"
printf '%s\0' tests/cases/*/*/ | xargs -0 -n 1 -P "$(nproc)" bash -ec 'compile_case "${0%/}"' > "$folder/list"

cd "$folder"
./client linux.bin < list
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
wine installed/bin/client.exe windows.bin < list
wineserver --wait
cmp linux.bin windows.bin
