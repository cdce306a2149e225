install_packages "${BUILD_PACKAGES[@]}" clang dpkg-dev file git
tests/package/run
