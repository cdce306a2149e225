# Fetches packages of Debian sid into ./root, with no root rights and without installing them. Scripts source it,
# and may name another release in `suite`.

# Status 77 tells ctest to skip. Continuous integration must not skip.
cannot_run() {
  echo "$0: it cannot run here: $1" >&2
  [ "${CI:-}" = true ] && exit 1
  exit 77
}

[ "$(uname -m)" = x86_64 ] || cannot_run "it needs x86-64"
command -v apt-get > /dev/null || cannot_run "it needs apt-get"

# The archive that this system takes Debian from. The second query serves when apt has no lists yet.
system_mirror() {
  {
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'
    apt-get indextargets --format '$(REPO_URI)' --no-release-info 'Component: main' \
      "Release: $(. /etc/os-release && echo "$VERSION_CODENAME")"
  } | sed -n 1p
}

# apt-get with its own sources, lists and (empty) record of installed packages.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/none" \
    -o Dir::Etc::PreferencesParts="$apt/none" -o Dir::State="$apt" -o Dir::State::Status="$apt/status" \
    -o Dir::Cache="$apt" -o Dir::Cache::pkgcache=pkgcache.bin -o Acquire::Languages=none \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

# Reads the lists of packages.
open_sid() {
  mirror=${DEBIAN_MIRROR:-$(system_mirror)}
  [ -n "$mirror" ] || cannot_run "apt knows no Debian mirror; set DEBIAN_MIRROR"
  keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  [ -f $keyring ] || cannot_run "it needs the package debian-archive-keyring"
  apt=$PWD/apt
  mkdir -p "$apt/none" "$apt/lists/partial" "$apt/archives/partial" root
  : > "$apt/status"
  echo "deb [signed-by=$keyring] $mirror ${suite:-sid} main" > "$apt/sources.list"
  private_apt update --error-on=any || cannot_run "the mirror does not answer"
}

# Unpacks what private_apt has downloaded, and lists it in versions.new.
unpack_sid() {
  for deb in "$apt"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar -x -C root --no-same-owner --exclude='./usr/share/*' \
      --exclude='*.hpp' --exclude='*.cppm' --exclude='gconv'
    dpkg-deb --show "$deb"
  done > versions.new
  find root \( -name 'libvulkan_*.so' ! -name 'libvulkan_lvp.so' -o -name 'libVkLayer_*' \) -delete
  rm -rf "$apt"
}
