"""What release 1 writes into the store under test. Every request has a key, to be sent again."""

import json
import shlex
import uuid

from harness import OLD

COMMANDS = """
create-catalog shop --comment 'The web shop' --set owner=sales --ttl forever
create-schema 'shop.sales."eu.north"' -p --if-not-exists
create-table shop.sales.orders --primary-key id --partition-by 'day(placed), bucket(16, id)' \
  --sort-by 'placed desc' --column "id long not null, placed timestamptz, total decimal(10,2)" \
  --column 'address struct<city string>, tags list<string>, counts map<string, int>, note string'
alter shop.sales.orders --if-version 1 --add-column 'address.zip int' --drop-column note \
  --set-type 'total=decimal(12,2)' --rename-column tags=labels --move-column 'total after id' \
  --column-comment id=Ours --set owner=billing --unset draft --comment Orders --ttl forever
alter shop.sales.orders --set-required total --allow-incompatible --sort-by '' --partition-by id
alter shop.sales.orders --set-optional total --primary-key '' --set format-version=2
create-table shop.sales.注文 --column 'id uuid' --set format-version=1
rename shop.sales.注文 'shop.sales."eu.north".注文'
create-table shop.old.carts -p --column 'id int' --ttl forever
drop shop.old --cascade --ttl forever
create-table shop.old.carts -p --column 'id long'
drop shop.old.carts
drop 'shop.sales."eu.north"' --cascade
undrop 'shop.sales."eu.north"'
drop shop.sales.absent --if-exists
create-metalake prod
create-catalog main
"""

# What release 1 let through, and this release would refuse or leave out.
UNREADABLE = """
create-table shop.bad.number -p --column 'id int' --set commit.retry.num-retries=many
create-table shop.bad.reserved --column 'id int' --set uuid=mine --set snapshot-count=3
"""

DAMAGED = """
create-table shop.torn.garbled -p --column 'id int' --ttl forever
create-table shop.torn.emptied --column 'id int'
create-table shop.torn.unclaimed --column 'id int'
create-table shop.torn.dropped --column 'id int'
drop shop.torn.dropped
"""

DAMAGE = [
    "UPDATE entities SET internal_properties = replace(internal_properties, 'IS1', 'IS1!')"
    " WHERE name IN ('garbled', 'dropped')",
    "UPDATE entities SET internal_properties = '{}' WHERE name = 'emptied'",
    "DELETE FROM key_claims WHERE entity_id = (SELECT id FROM entities WHERE name = 'unclaimed')",
]

LOG = [
    {"id": "1", "op": "create-table", "name": "lake.raw.a", "parents": True, "columns": ["n int"]},
    {"id": "2", "op": "alter", "name": "lake.raw.a", "changes": {"set": {"tier": 1}}},
    {"key_from": "3", "op": "rename", "name": "lake.raw.a", "new_name": "lake.raw.b"},
    {"key_from": "4", "ttl": "forever", "op": "drop", "name": "lake.raw.b", "if_kind": "table"},
]
PLAN = [
    {"op": "create-schema", "name": "lake.clean"},
    {"op": "alter", "name": "lake", "changes": [{"comment": "The lake"}]},
]

TABLES = "main/namespaces/web/tables"
AGED = f"{TABLES}/aged"
SNAPSHOTS = 130
SCHEMA = {"type": "struct", "fields": [{"id": 1, "name": "id", "type": "long", "required": False}]}


def commit(*updates, requirements=()):
    return {"requirements": requirements, "updates": updates}


def setting(name):
    return commit({"action": "set-properties", "updates": {name: "yes"}})


def appending(number):
    parent = number - 1 or None
    snapshot = {
        "snapshot-id": number,
        "sequence-number": number,
        "timestamp-ms": 1_700_000_000_000 + number,
        "manifest-list": f"snap-{number}.avro",
        "summary": {"operation": "append", "note": 'two\nlines, "é"'},
        "schema-id": 0,
    } | ({"parent-snapshot-id": parent} if parent else {})
    return commit(
        {"action": "add-snapshot", "snapshot": snapshot},
        {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": number},
        requirements=[{"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": parent}],
    )


def _web(name):
    return {"namespace": ["web"], "name": name}


def _creating(name, **fields):
    return ("POST", TABLES, {"name": name, "schema": SCHEMA} | fields)


def _partitioning(*fields):
    return commit(
        {"action": "add-spec", "spec": {"spec-id": 1, "fields": fields}},
        {"action": "set-default-spec", "spec-id": -1},
    )


def _with_columns(*fields):
    return commit(
        {"action": "add-schema", "schema": SCHEMA | {"fields": fields}},
        {"action": "set-current-schema", "schema-id": -1},
    )


def _sound_requests():
    tag = {"action": "set-snapshot-ref", "ref-name": "audit", "type": "tag", "snapshot-id": 7}
    both = [{"identifier": _web(name)} | setting("both") for name in ("aged", "final")]
    return [
        ("POST", "main/namespaces", {"namespace": ["web"], "properties": {"a": "1"}}),
        ("POST", "main/namespaces", {"namespace": ["web", "inner"]}),
        ("POST", "main/namespaces/web/properties", {"updates": {"b": "2"}, "removals": ["a"]}),
        ("POST", "main/namespaces/web%1Finner/tables", {"name": "deep", "schema": SCHEMA}),
        ("DELETE", "main/namespaces/web%1Finner/tables/deep", None),
        ("DELETE", "main/namespaces/web%1Finner", None),
        _creating("aged"),
        *[("POST", AGED, appending(number + 1)) for number in range(SNAPSHOTS)],
        ("POST", AGED, commit(tag, {"action": "remove-snapshots", "snapshot-ids": [1, 2]})),
        _creating("draft", properties={"a": "1"}),
        ("POST", "main/tables/rename", {"source": _web("draft"), "destination": _web("final")}),
        ("POST", "main/transactions/commit", {"table-changes": both}),
    ]


def _unsound_requests(shared_folder):
    part = {"source-id": 1, "field-id": 1000, "name": "part", "transform": "bucket[4]"}
    column = {"id": 2, "name": "part", "type": "string", "required": False}
    return [
        _creating("twin1", location=shared_folder),
        _creating("twin2", location=shared_folder),
        _creating("low"),
        ("POST", f"{TABLES}/low", _partitioning(part | {"field-id": 5})),
        _creating("reused"),
        ("POST", f"{TABLES}/reused", _with_columns(column | {"id": 1})),
        _creating("clash"),
        ("POST", f"{TABLES}/clash", _partitioning(part)),
        ("POST", f"{TABLES}/clash", appending(1)),
        ("POST", f"{TABLES}/clash", _partitioning()),
        ("POST", f"{TABLES}/clash", _with_columns(*SCHEMA["fields"], column)),
    ]


def run_commands(store, program, commands, status=0):
    lines = commands.strip().splitlines()
    return [store.run(program, *shlex.split(c), "--key-from", c, status=status) for c in lines]


def run_plans(store, program):
    words = ["apply", "-", "--metalake", "prod"]
    return [
        *store.run(program, *words, stdin=json.dumps(LOG)),
        *store.run(program, *words, "--key-from", "plan", stdin=json.dumps(PLAN)),
    ]


def fill(store):
    """Gives the REST requests that it sent, with their keys."""
    for commands in (COMMANDS, UNREADABLE, DAMAGED):
        run_commands(store, OLD, commands)
    run_plans(store, OLD)
    with store.serving(OLD) as server:
        requests = _sound_requests() + _unsound_requests(f"{store.folder}/warehouse/main/shared")
        sent = [(*request, str(uuid.uuid4())) for request in requests]
        for request in sent:
            server.ok(*request)
        file = server.ok("GET", f"{TABLES}/final")["metadata-location"]
        adoption = {"name": "adopted", "metadata-location": file}
        sent.append(("POST", "main/namespaces/web/register", adoption, str(uuid.uuid4())))
        server.ok(*sent[-1])
    return sent


def damage(store):
    for statement in DAMAGE:
        store.sql(statement)
