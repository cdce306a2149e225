# The tests, built by Clang with AddressSanitizer and UndefinedBehaviorSanitizer.
source .ci/clang.sh
configure_clang build-ci/sanitize "-O1 -gline-tables-only -DDOVETAIL_UNPOOLED_MEMORY -D_GLIBCXX_ASSERTIONS \
-fsanitize=address,undefined -fno-sanitize-recover=all"
build build-ci/sanitize
# Running DXIL on vkd3d again would show nothing new, and `damaged_input` translates the same cases.
ctest --test-dir build-ci/sanitize --parallel "$(nproc)" --output-on-failure --no-tests=error --label-exclude d3dcheck
