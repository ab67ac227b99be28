#!/usr/bin/env bash
# Installs a build folder with `cmake --install` and as a .deb, and uses what each gives.
#
# usage: deb.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
# shellcheck source=test/install/common.sh
source "$(dirname "$0")/common.sh"

# Runs the main job with the idemcat under a prefix, and uses what is installed beside it.
check_prefix() {
  local -x PATH=$1/bin:$PATH IDEMCAT_DB=$1.db
  local outcome folder
  expect "$1/bin/idemcat" command -v idemcat
  for outcome in applied replayed; do
    expect "\"$outcome\"" idemcat create-table shop.sales.orders -p --column "id long" \
      --key-from create --json
    expect "\"$outcome\"" idemcat alter shop.sales.orders --add-column "email string" \
      --key-from email --json
  done
  expect '[2,["id","email"]]' jq --compact-output '[.version, [.columns[].name]]' \
    <(idemcat show shop.sales.orders --json)

  # It prints how to connect, and is then told to stop.
  local announcement
  coproc idemcat serve --listen 127.0.0.1:0
  read -r announcement <&"${COPROC[0]}"
  expect "http://127.0.0.1:" echo "$announcement"
  kill "$!"

  expect "inspect-keys" groff -man -Tascii -P-cbou "$1/share/man/man1/idemcat.1"
  cmp <(idemcat completion bash) "$1/share/bash-completion/completions/idemcat"
  for folder in site-functions vendor-completions; do
    cmp <(idemcat completion zsh) "$1/share/zsh/$folder/_idemcat"
  done
  cmp "$root/docs/library.md" "$1/share/doc/idemcat/docs/library.md"
}

cmake --install "$build" --prefix "$scratch/installed" >/dev/null
mv installed moved
check_prefix "$scratch/moved"

cpack --config "$build/CPackConfig.cmake" -B "$scratch"
deb=(idemcat_*.deb)
expect libmicrohttpd dpkg-deb --field "${deb[0]}" Depends
expect "libcurl4, libpq5" dpkg-deb --field "${deb[0]}" Recommends
dpkg-deb --extract "${deb[0]}" unpacked

check_prefix "$scratch/unpacked/usr"
build_example find-package "-DCMAKE_PREFIX_PATH=$scratch/unpacked/usr"
