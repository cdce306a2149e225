# Builds the self-test with MSVC and runs it on WARP. Its expected results come from lavapipe, so Linux records them.
name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: scripts/selftest
      - uses: actions/upload-artifact@v4
        with:
          name: selftest
          path: build/selftest

  warp:
    needs: record
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: selftest
          path: selftest
      - name: Install the dependencies
        run: >-
          vcpkg install --triplet x64-windows-static-md
          cli11 directx-headers nlohmann-json spdlog spirv-headers xxhash
      - name: Build with MSVC
        run: |
          cmake -S . -B build --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_TARGET_TRIPLET=x64-windows-static-md -DBUILD_TESTING=OFF -DDOVETAIL_BUILD_CLI=OFF \
            -DDOVETAIL_BUILD_SELFTEST=ON
          cmake --build build --config Release --target dovetail-selftest --parallel
          cp build/tests/selftest/Release/dovetail-selftest.exe selftest
      - name: Run on WARP
        run: selftest/dovetail-selftest.exe --adapter warp
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: |
            selftest/report.txt
            selftest/cases/**/log.txt
