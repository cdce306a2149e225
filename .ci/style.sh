# Formatting of C and C++, and all checks of Python.
install_packages clang-format-14 git
git ls-files -z '*.c' '*.cpp' '*.h' '*.hpp' | xargs -0 clang-format-14 --dry-run -Werror

# Debian 12 has no ruff. The versions are fixed, since new ones bring new rules.
tools=$PWD/build-ci/python
if [[ ! -x $tools/bin/ruff || ! -x $tools/bin/mypy ]]; then
  versions=('ruff==0.16.9.*' 'mypy==2.3.0.*')
  if command -v micromamba > /dev/null; then
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge "${versions[@]}"
  else
    install_packages python3-venv
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet "${versions[@]}"
  fi
fi
mapfile -t python_files < <(git ls-files '*.py')
"$tools/bin/ruff" check "${python_files[@]}"
"$tools/bin/ruff" format --check "${python_files[@]}"
"$tools/bin/mypy" "${python_files[@]}"
