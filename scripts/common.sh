# shellcheck shell=bash
# What the scripts share. Stdin and stdout are the user's: only maven_classpath touches either.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

say() {
  echo "${0##*/}: $*" >&2
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    return # Not Debian: CMake names whatever is missing.
  fi
  local installed package missing=()
  installed=$(dpkg-query --show --showformat=' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) ||
    true
  for package; do
    if [[ $installed != *" $package=installed "* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi

  say "installing ${missing[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    apt=(sudo "${apt[@]}")
  fi
  # One broken source among the user's must not stop an install from the others.
  "${apt[@]}" update </dev/null >&2 || true
  if ! "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >&2; then
    say "could not install them; as root, run: apt-get install ${missing[*]}"
    return 1
  fi
}

# locked FOLDER COMMAND...: runs the command while no other script works in that build folder.
locked() {
  mkdir -p "$1"
  (
    flock 9
    "${@:2}"
  ) 9<"$1" </dev/null >&2
}

# configure FOLDER [CMAKE_OPTION...]: a folder made by hand keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$1" --log-level=WARNING -DCMAKE_UNITY_BUILD=ON "${@:2}"
}

# build FOLDER [TARGET...]: silent when there is nothing to do.
build() {
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target} "${@:2}" |
    sed --unbuffered '/Re-checking globbed directories/d; /^ninja: no work to do/d'
}

# fetch_jars POM FOLDER: does nothing while the POM is the one that was last fetched there.
fetch_jars() {
  if cmp --silent "$1" "$2/resolved.xml"; then
    return
  fi
  install_packages "${java_packages[@]}"
  say "fetching the jars of $1 into $2"
  mvn --batch-mode --quiet --file "$1" "-Dmaven.repo.local=$2/repository" \
    dependency:build-classpath "-Dmdep.outputFile=$2/classpath"
  cp "$1" "$2/resolved.xml"
}

# maven_classpath POM FOLDER: prints the classpath of the POM's jars, which it keeps in the folder.
maven_classpath() {
  locked "$2" fetch_jars "$@"
  cat "$2/classpath"
}

# install_from_conda_forge PACKAGE FOLDER: replaces the folder with the package alone.
install_from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    say "micromamba was not found; put it on PATH, so that it can install $1 from conda-forge"
    return 1
  fi
  rm -rf "$2"
  micromamba create --yes --quiet --prefix "$2" --override-channels --channel conda-forge \
    --no-deps "$1"
}
