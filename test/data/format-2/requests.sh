#!/usr/bin/env bash
# The keyed requests that made store.sql. All keys last forever, so against that store every request
# replays. Only the catalog `lake` has a warehouse, whose files are not kept.
set -euo pipefail
export IDEMCAT_ACTOR=fixture IDEMCAT_TTL=forever

idemcat create-table shop.sales.orders -p --key-from 1 --reason 'Ticket 1' --set format-version=3 \
  --column 'id long not null, placed timestamp_ns, note string' --partition-by 'day(placed)'
idemcat alter shop.sales.orders --key-from 2 --drop-column note --reason 'Ticket 2'
idemcat alter shop.sales.orders --key-from 3 --add-column "state string default 'new'"
idemcat undo --of-key-from 2 --key-from 4 --reason 'It was still in use'

idemcat create-catalog lake --set warehouse=/tmp/idemcat-format-2 --key-from 5
idemcat create-table lake.raw.events -p --column 'at timestamp' --key-from 6
idemcat create-table lake.raw.spent --column 'id int' --key-from 7
idemcat drop lake.raw.spent --purge-files --key-from 8

# More snapshots than a table's row holds.
jq --null-input --compact-output '
  {op: "create-table", name: "shop.sales.visits", columns: "id long"},
  {op: "commit", name: "shop.sales.visits", updates: [range(1; 21) | (
    {action: "add-snapshot", snapshot: {"snapshot-id": ., "sequence-number": ., "schema-id": 0,
      "timestamp-ms": (1700000000000 + .), "manifest-list": "\(.).avro", summary: {operation: "append"}}},
    {action: "set-snapshot-ref", "ref-name": "main", type: "branch", "snapshot-id": .})]}' |
  idemcat apply - --key-from 9

idemcat apply - --reason 'Release 7' <<'PLAN'
{"id":"001","op":"create-view","name":"shop.sales.large",
 "schema":{"type":"struct","fields":[{"id":1,"name":"id","type":"long","required":false}]},
 "view_version":{"default-namespace":["sales"],
                 "representations":[{"type":"sql","dialect":"spark","sql":"SELECT id FROM orders"}]}}
{"id":"002","op":"alter","name":"shop.sales","changes":[{"comment":"What we sold"}]}
PLAN
