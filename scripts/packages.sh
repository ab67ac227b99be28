# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that the scripts install, by what needs them.

build_packages=(
  cmake g++ make ninja-build pkgconf
  libcli11-dev libcurl4-openssl-dev libfmt-dev libhowardhinnant-date-dev libmicrohttpd-dev
  libpq-dev libpugixml-dev libsqlite3-dev libsqlitecpp-dev libutfcpp-dev nlohmann-json3-dev
  uuid-dev zlib1g-dev
)

test_packages=(
  catch2 curl dpkg-dev file git groff-base jq openssl pgbouncer postgresql python3
  python3-prometheus-client sqlite3 zsh
)

# Jackson is the library that Polaris writes windows with. Maven fetches Iceberg's own.
java_packages=(
  default-jdk-headless libjackson2-databind-java libjackson2-dataformat-smile maven
)

python_packages=(
  ca-certificates python3-venv
)

lint_packages=(
  catch2 clang-format clang-tidy jq mypy shellcheck
)

fuzz_packages=(
  clang libclang-rt-dev
)
