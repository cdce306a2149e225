# The README's command: a release build with GCC, and all tests.
scripts/test -DDOVETAIL_WERROR=ON
scripts/demo
