# The tests that start threads, under ThreadSanitizer.
source .ci/clang.sh
configure_clang build-ci/threads "-O0 -gline-tables-only -fsanitize=thread"
build build-ci/threads service_test
build-ci/threads/tests/service_test --gtest_filter='*Threads*' | tee build-ci/threads/log
grep -q '^\[       OK \]' build-ci/threads/log
