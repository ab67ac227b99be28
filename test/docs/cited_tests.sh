#!/usr/bin/env bash
# Fails unless every test case that docs/guarantees.md quotes exists in the suite that it names.
#
# usage: cited_tests.sh BUILD_FOLDER
set -euo pipefail

page=$(dirname "$0")/../../docs/guarantees.md
cited=0
missing=0
while read -r suite name; do
  cited=$((cited + 1))
  # Catch2 exits with the number of names that it lists.
  if ! grep -qxF "$name" <<<"$("$1/test_$suite" --list-test-names-only || true)"; then
    echo "test_$suite has no test \"$name\""
    missing=$((missing + 1))
  fi
done < <(sed -n 's/^| \([a-z]*\) | "\(.*\)" |$/\1 \2/p' "$page")
echo "$cited tests cited, $missing missing"
((cited > 0 && missing == 0))
