# Shared by the scripts that build the project. Source it from the repository's root.

# What the library, spirv2dxil and the samples need.
BUILD_PACKAGES=(cmake directx-headers-dev g++ glslang-tools libcli11-dev libspdlog-dev libvulkan-dev libxxhash-dev
  ninja-build nlohmann-json3-dev pkg-config spirv-headers spirv-tools zlib1g-dev)
TEST_PACKAGES=(debian-archive-keyring libgmock-dev libgtest-dev libpng-dev python3)

# apt fails while another runs, as those of two CI steps may. Any file that both can read serves as the lock.
with_apt_lock() {
  flock scripts/common.sh "$@"
}

# Leaves apt and sudo alone if nothing is missing.
install_packages() {
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2> /dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  with_apt_lock "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    sh -c 'apt-get -qq update && apt-get -qq install --no-install-recommends "$@"' sh "${missing[@]}" > /dev/null
}

# What the tests need. LLVM 14 is a package of Debian 12 and of Ubuntu; elsewhere it is unpacked into the build folder.
install_test_packages() {
  install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  if command -v llvm-dis-14 > /dev/null || with_apt_lock apt-get --simulate install llvm-14 &> /dev/null; then
    install_packages llvm-14
  else
    scripts/fetch-llvm build/llvm-14
    export PATH=$PWD/build/llvm-14:$PATH
  fi
}

# configure FOLDER [CMAKE_OPTION...]. A folder that is configured already keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S . -B "$@"
}

# build FOLDER [TARGET...]
build() {
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}
