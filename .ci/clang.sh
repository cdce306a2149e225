# Shared by the steps that use Clang. Each target is one translation unit, which spares parsing its headers many times.
install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" llvm-14 clang-14 libclang-rt-14-dev

# configure_clang FOLDER FLAGS
configure_clang() {
  configure "$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_{C_COMPILER=clang-14,CXX_COMPILER=clang++-14} \
    -DCMAKE_{C,CXX}_FLAGS="$2" -DDOVETAIL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_UNITY_BUILD=ON -DDOVETAIL_CASE_CACHE="$PWD/build/case-cache" \
    -DCMAKE_PROJECT_INCLUDE="$PWD/.ci/unoptimised_cli.cmake"
}
