# Builds the library for ARM64 and 32-bit x86. Under qemu, a C client must get the same bytes for every test case.
source .ci/client.sh
install_packages g++-aarch64-linux-gnu g++-i686-linux-gnu qemu-user

# check_on PROCESSOR EMULATOR
check_on() {
  local folder=$PWD/build-ci/$1 tools=$1-linux-gnu
  configure "$folder" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$1" -DCMAKE_C_COMPILER="$tools-gcc" \
    -DCMAKE_CXX_COMPILER="$tools-g++" -DBUILD_TESTING=OFF -DDOVETAIL_BUILD_CLI=OFF -DDOVETAIL_WERROR=ON
  build "$folder" dovetail
  "$tools-gcc" -std=c99 -c tests/package/client.c -Iservice/include -o "$folder/client.o"
  "$tools-g++" -static "$folder/client.o" "$folder/service/libdovetail.a" -o "$folder/client"
  (cd "$client" && "$2" "$folder/client" "$1.bin" < list && cmp linux.bin "$1.bin")
}
check_on aarch64 qemu-aarch64
check_on i686 qemu-i386
