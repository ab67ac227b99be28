#!/usr/bin/env bash
# How the other files here were made, with release 2's idemcat on PATH.
#
# Never remake them once format 2 is released: they stand for the stores that users already have.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp --directory)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
export IDEMCAT_ACTOR=fixture IDEMCAT_DB=idemcat.db

# A purge marks what it cuts, and takes nothing that has a live key.
idemcat create-schema shop.gone -p
idemcat drop shop.gone
idemcat purge --dropped 0 --yes
"$here/requests.sh"
rm -r /tmp/idemcat-format-2

for pragma in application_id user_version; do
  echo "PRAGMA $pragma = $(sqlite3 idemcat.db "PRAGMA $pragma");"
done >"$here/store.sql"
sqlite3 idemcat.db .dump >>"$here/store.sql"

while read -ra question; do
  idemcat "${question[@]}" --json |
    jq --compact-output '{question: $ARGS.positional, answer: .}' --args -- "${question[@]}"
done >"$here/answers.jsonl" <<'QUESTIONS'
check
list -r
list -r --dropped
show shop.sales.orders
show shop.sales.orders --at-version 1
show shop.sales.large
snapshots shop.sales.visits
history -r lake
history shop.sales.orders
history shop.sales
inspect-keys
QUESTIONS

cd "$here/../../.."
sha256sum schema/*/00[12]-*.sql >"$here/schema.sha256"
