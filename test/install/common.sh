# shellcheck shell=bash
# What the tests of an installed idemcat share. They work in a folder outside the checkout.

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
unset "${!IDEMCAT_@}"

# expect TEXT COMMAND...: the command succeeds, and prints the text.
expect() {
  local output
  output=$("${@:2}")
  if [[ $output != *"$1"* ]]; then
    printf 'expected "%s" from: %s\nbut got: %s\n' "$1" "${*:2}" "$output" >&2
    return 1
  fi
}

# Prints the program of docs/library.md, and the page's other C++ as functions, to be compiled.
example_source() {
  awk '/^```$/ && inside { inside = 0; if (blocks > 1) print "}" }
       inside
       /^```cpp$/ {
         inside = 1
         if (++blocks > 1) {
           print "using namespace idemcat;"
           print "void block" blocks "(Catalog& catalog, const Name& orders, std::string text) {"
         }
       }' "$root/docs/library.md"
}

# build_example PROJECT [CMAKE_OPTION...]: builds that program in a new folder, and runs it twice.
build_example() {
  cp -r "$here/$1" "$1"
  example_source >"$1/main.cpp"
  cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_CXX_FLAGS=-O0 --log-level=WARNING "${@:2}"
  cmake --build "$1/build" --parallel "$(nproc)"
  rm -f example.db
  expect "applied, version 2" "$1/build/example"
  expect "replayed, version 2" "$1/build/example"
}
