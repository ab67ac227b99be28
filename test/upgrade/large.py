"""Upgrades a store of IDEMCAT_TEST_TABLES tables in bounded memory.

Release 1 writes the first thousand, in a warehouse. The others are copies of their rows and their
history, made in SQL, each with a name, a UUID and a location of its own but no files and no keys.
"""

import json
import os
import subprocess
import unittest

from harness import ENVIRONMENT, NEW, OLD, PostgresStore, SqliteStore

WRITTEN = 1000
COPIES = int(os.environ["IDEMCAT_TEST_TABLES"]) // WRITTEN - 1
TABLES = WRITTEN * (COPIES + 1)
# Of peak memory, over the upgrade of the first thousand alone.
MOST_GROWTH_MIB = 32
# Between the ids of one copy and the next.
STRIDE = 2 * WRITTEN

EACH_COPY = f"""WITH RECURSIVE copies (n, shift) AS (
    SELECT 1, {STRIDE} UNION ALL SELECT n + 1, shift + {STRIDE} FROM copies WHERE n < {COPIES}),
  originals AS MATERIALIZED (
    SELECT *, {{uuid}} AS uuid FROM entities WHERE kind = 'table' AND id < {STRIDE})"""
MULTIPLY = [
    """INSERT INTO entities
       SELECT id + shift, parent_id, kind, name || '_' || n, 1, NULL, NULL, 0,
              replace(definition, uuid, (10000000 + n) || substr(uuid, 9)),
              properties, internal_properties, extension
       FROM copies CROSS JOIN originals""",
    """INSERT INTO requests
       SELECT r.id + shift, time + n, actor, metalake, request, '[[' || (o.id + shift) || ',1]]',
              o.id + shift, 1, NULL, NULL
       FROM copies CROSS JOIN requests r JOIN originals o ON o.id = carrier_id""",
    """INSERT INTO versions
       SELECT entity_id + shift, version, request_id + shift, differences
       FROM copies CROSS JOIN originals JOIN versions ON entity_id = id""",
]
NEXT_ID = STRIDE * (COPIES + 1)
KEYED = ["create-schema", "main.sales", "--key-from", "sales", "--ttl", "forever"]


def upgrade(store):
    """Gives the seconds and the peak resident MiB."""
    figures = store.folder / "figures"
    measuring = ["time", "--format=%e %M", f"--output={figures}"]
    purge = [NEW, "purge", "--timeout", "1h", "--db", store.location]
    subprocess.run([*measuring, *purge], env=ENVIRONMENT, check=True, capture_output=True)
    seconds, kibibytes = figures.read_text().split()
    return float(seconds), int(kibibytes) / 1024


class Large:
    def test_memory_does_not_grow_with_the_store(self):
        store = self.Store(self.addCleanup)
        with store.serving(OLD):  # It makes the catalog `main`, with a warehouse.
            store.run(OLD, *KEYED)
        table = {"op": "create-table", "columns": "id long not null, email string"}
        plan = [table | {"name": f"main.sales.t{number}"} for number in range(WRITTEN)]
        store.run(OLD, "apply", "-", stdin=json.dumps(plan))
        _, small_peak = upgrade(self.Store(self.addCleanup, like=store))

        for statement in MULTIPLY:
            store.sql(f"{EACH_COPY.format(uuid=self.UUID)} {statement}")
        store.sql(self.MOVE_IDS)
        self.assertEqual(store.run(OLD, "check", "--timeout", "1h")["entities"], TABLES + 3)

        seconds, peak = upgrade(store)
        print(f"{TABLES:,} tables: {seconds} s, {peak:.0f} MiB; {WRITTEN:,}: {small_peak:.0f} MiB")
        self.assertLess(peak, small_peak + MOST_GROWTH_MIB)
        self.assertEqual(store.format(), 2)
        self.assertEqual(store.number("SELECT count(*) FROM locations"), 2 * TABLES)
        self.assertEqual(store.run(NEW, "check", "--timeout", "1h")["entities"], TABLES + 3)
        self.assertEqual(store.run(NEW, *KEYED)["outcome"], "replayed")
        store.run(NEW, "create-table", "main.sales.new", "--column", "id long")


class OnSqlite(Large, unittest.TestCase):
    Store = SqliteStore
    UUID = "definition ->> 'table-uuid'"
    MOVE_IDS = f"UPDATE next_ids SET entity_id = {NEXT_ID}, request_id = {NEXT_ID}"


class OnPostgres(Large, unittest.TestCase):
    Store = PostgresStore
    UUID = "definition::json ->> 'table-uuid'"
    MOVE_IDS = f"SELECT setval('entity_ids', {NEXT_ID}), setval('request_ids', {NEXT_ID}); ANALYZE"
