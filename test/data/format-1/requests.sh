#!/usr/bin/env bash
# The requests that made store.sql, which is `sqlite3 idemcat.db .dump` after two pragmas.
# All keys last forever, so against that store every request replays.
#
# Never remake store.sql or answers.jsonl: they stand for the stores that users already have.
set -euo pipefail
export IDEMCAT_ACTOR=fixture IDEMCAT_TTL=forever

idemcat create-catalog shop --comment 'The web shop' --set owner=sales --key-from 1
idemcat create-schema 'shop.sales."eu.north"' -p --key-from 2
idemcat create-table shop.sales.orders --key-from 3 \
  --column "id long not null, placed timestamptz, total decimal(10,2) comment 'With tax'" \
  --column 'address struct<city string, zip int>, tags list<string>, counts map<string, int>' \
  --column 'note string' --primary-key id --partition-by 'day(placed), bucket(16, id)' \
  --sort-by 'placed desc'
idemcat alter shop.sales.orders --key-from 4 --if-version 1 --add-column 'address.street string' \
  --set-type 'total=decimal(12,2)' --rename-column tags=labels --drop-column note \
  --move-column 'total after id' --column-comment 'id=Ours' --set owner=billing --unset draft
idemcat create-table shop.sales.注文 --column 'id uuid' --key-from 5
idemcat rename shop.sales.注文 'shop.sales."eu.north".注文' --key-from 6
idemcat create-table shop.old.carts -p --column 'id int' --key-from 7
idemcat drop shop.old --cascade --key-from 8
idemcat drop 'shop.sales."eu.north"' --cascade --key-from 9
idemcat undrop 'shop.sales."eu.north"' --key-from 10
idemcat drop shop.sales.absent --if-exists --key-from 11
idemcat create-metalake prod --key-from 12
idemcat apply - --metalake prod <<'PLAN'
{"id":"001","op":"create-table","name":"lake.raw.events","parents":true,"columns":"at timestamp"}
{"id":"002","op":"alter","name":"lake.raw.events","changes":[{"add_column":"body binary"}]}
PLAN
idemcat apply - --metalake prod --key-from 13 <<'PLAN'
{"op":"create-schema","name":"lake.clean"}
{"op":"alter","name":"lake","changes":[{"comment":"The lake"}]}
PLAN
