install_packages "${BUILD_PACKAGES[@]}" clang dpkg-dev file git
tests/package/run -DCMAKE_PROJECT_INCLUDE="$PWD/.ci/unoptimised_cli.cmake"
