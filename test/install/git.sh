#!/usr/bin/env bash
# Takes the library from a git URL with FetchContent and builds a program against it, then installs
# it and builds the program again.
set -euo pipefail
# shellcheck source=test/install/common.sh
source "$(dirname "$0")/common.sh"

# The repository is made from the working tree, which need not be a clone.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null
mkdir repository
cp -r "$root"/{CMakeLists.txt,README.md,app,docs,lib,schema} repository
git -C repository init --quiet --initial-branch=main
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@localhost commit --quiet --message=Snapshot

build_example fetch-content "-DREPOSITORY=file://$scratch/repository" \
  -DIDEMCAT_INSTALL=ON -DCMAKE_UNITY_BUILD=ON
cmake --install fetch-content/build --prefix "$scratch/prefix"
rm -rf fetch-content repository

build_example find-package "-DCMAKE_PREFIX_PATH=$scratch/prefix"
