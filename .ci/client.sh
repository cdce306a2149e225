# Shared by the steps that compare another system's bytes with this one's. In $client, it leaves the modules of every
# test case, `list`, which tests/package/client.c reads, and `linux.bin`, which that writes here.
install_packages "${BUILD_PACKAGES[@]}"
export client=$PWD/build-ci/client
mkdir -p "$client/modules"
configure build
build build dovetail
cc -std=c99 -c tests/package/client.c -Iservice/include -o "$client/client.o"
c++ "$client/client.o" build/service/libdovetail.a -o "$client/client"

# Compiles a case, and prints its modules as one line.
compile_case() {
  local source module modules=() environment
  [[ $1 == */rays/* ]] && environment=vulkan1.2 || environment=vulkan1.1
  [[ ! -f $1/target-env ]] || environment=$(< "$1/target-env")
  for source in "$1"/shader.* "$1"/[0-9].r*; do
    [[ -f $source ]] || continue
    modules+=("modules/${source//\//-}.spv")
    module=$client/${modules[-1]}
    if [[ $module -nt $source ]]; then
      continue
    elif [[ $source == *.spvasm ]]; then
      spirv-as --target-env "$environment" "$source" -o "$module"
    else
      glslangValidator --quiet --target-env "$environment" -Itests/cases/include "$source" -o "$module" >&2
    fi
  done
  echo "${modules[*]}"
}
export -f compile_case
printf '%s\0' tests/cases/*/*/ | xargs -0 -n 1 -P "$(nproc)" bash -ec 'compile_case "${0%/}"' > "$client/list"
(cd "$client" && ./client linux.bin < list)
