# Shared by the steps that compare another system's bytes with this one's. In $client, it leaves the modules of every
# test case, `list`, which tests/package/client.c reads, and `linux.bin`, which that writes here.
install_packages "${BUILD_PACKAGES[@]}" python3
client=$PWD/build-ci/client
python3 -B tests/d3dcheck/compile_cases.py "$client" --cache build/case-cache
configure build
build build dovetail
cc -std=c99 -c tests/package/client.c -Iservice/include -o "$client/client.o"
c++ "$client/client.o" build/service/libdovetail.a -o "$client/client"

awk -F '\t' '$2 == "plain" { print $3 }' "$client/pipelines.tsv" > "$client/list"
(cd "$client" && ./client linux.bin < list)
