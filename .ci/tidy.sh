# clang-tidy on all C and C++.
source .ci/clang.sh
install_packages clang-tidy-14 g++-mingw-w64-x86-64-posix git
folder=$PWD/build-ci/tidy
configure_clang "$folder" ""
status=0
run-clang-tidy-14 -quiet -j "$(nproc)" -p "$folder" unity_ || status=1

# The rest are no CMake targets. Those that run on vkd3d need the headers that the checker's setup unpacks.
checker=$PWD/build/tests/d3dcheck/checker
[[ -f $checker/versions.txt ]] || tests/d3dcheck/setup "$checker"
mkdir -p "$folder/programs"
for program in tests/d3dcheck tests/piglit tests/selftest samples/layer/harness; do
  printf '#include "%s"\n' "$PWD/$program"/*.cpp > "$folder/programs/${program##*/}.cpp"
done
flags=(-std=c++20 -I. -Iservice/include -Iadapter/include)
printf '%s\0' "$folder"/programs/{d3dcheck,harness,piglit}.cpp | xargs -0 -P "$(nproc)" -I{} clang-tidy-14 --quiet {} -- \
  "${flags[@]}" -DLAYER_ON_VKD3D -isystem "$checker/root/usr/include" -isystem "$checker/root/usr/include/vkd3d" || status=1
mingw=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
clang-tidy-14 --quiet "$folder/programs/selftest.cpp" -- "${flags[@]}" --target=x86_64-w64-mingw32 -DNOMINMAX \
  -isystem "$mingw" -isystem "$mingw/x86_64-w64-mingw32" -isystem /usr/include/directx -idirafter /usr/include || status=1
clang-tidy-14 --quiet tests/package/*.c -- -std=c99 -Iadapter/include -Iservice/include -Iservice/mesa/include || status=1

# So that a new folder cannot escape.
linted=$(find "$folder" \( -name 'unity_*' -o -path '*/programs/*' \) -exec cat {} +)
for file in $(git ls-files '*.cpp'); do
  [[ $linted == *"/$file\""* ]] || { echo "$file was not linted"; status=1; }
done
exit $status
