"""Upgrades a store that release 1's program wrote."""

import itertools
import json
import re
import shlex
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import old_store
from cutting_proxy import CuttingProxy
from harness import NEW, OLD, PostgresStore, SqliteStore
from old_store import AGED, SNAPSHOTS, TABLES, appending, run_commands, setting

WINDOW_FAULTS = {"bad_window", "stray_claim", "missing_claim"}


def narrowed(answer, old):
    """Without the fields that release 1's answer lacks."""
    if isinstance(answer, dict) and isinstance(old, dict):
        return {name: narrowed(answer[name], old[name]) for name in old}
    if isinstance(answer, list) and isinstance(old, list) and len(answer) == len(old):
        return list(map(narrowed, answer, old))
    return answer


class Upgrade:
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.original = cls.Store(cls.addClassCleanup)
        cls.rest_requests = old_store.fill(cls.original)

    def setUp(self):
        self.store = self.Store(self.addCleanup, like=self.original)

    def upgrade(self):
        self.assertEqual(self.store.format(), 1)
        self.store.run(NEW, "purge")
        self.assertEqual(self.store.format(), 2)

    def faults(self, program=NEW):
        faults = self.store.run(program, "check", status=7)["faults"]
        return sorted((fault["kind"], fault["entity"]) for fault in faults)

    def assert_upgraded_whole(self, former_faults):
        self.assertEqual(self.store.format(), 2)
        self.assertEqual(self.faults(), former_faults)
        # A table that release 1 slipped in behind the upgrade would be missing from this index.
        self.assertCountEqual(
            self.store.sql("SELECT DISTINCT entity_id FROM locations"),
            self.store.sql("SELECT id FROM entities WHERE kind = 'table'"),
        )

    def assert_every_key_replays(self):
        before = self.store.rows()
        results = run_commands(self.store, NEW, old_store.COMMANDS)
        results += run_commands(self.store, NEW, old_store.UNREADABLE)
        results += run_commands(self.store, NEW, old_store.DAMAGED)
        results += old_store.run_plans(self.store, NEW)
        self.assertEqual({result["outcome"] for result in results}, {"replayed"})
        with self.store.serving(NEW) as server:
            for request in self.rest_requests:
                server.ok(*request)
        self.assertEqual(self.store.rows(), before)

    def test_rows_and_answers_stay_as_they_were(self):
        old_store.damage(self.store)
        questions = [["list", "-r"], ["list", "-r", "--dropped"], ["list", "--metalakes"]]
        questions += [["inspect-keys", "--metalake", "prod"], ["inspect-keys", "main"]]
        for entity in self.store.run(OLD, "list", "-r"):
            questions += [["show", entity["name"]], ["history", entity["name"]]]
        answers = [self.store.run(OLD, *question) for question in questions]
        rows, faults = self.store.rows(), self.faults()
        self.assertEqual([f for f in faults if f[0] in WINDOW_FAULTS], self.faults(OLD))

        for step in (lambda: None, self.upgrade):
            step()
            for question, old in zip(questions, answers, strict=True):
                self.assertEqual(narrowed(self.store.run(NEW, *question), old), old, question)
            self.assertEqual(self.store.rows(), rows)
            self.assertEqual(self.faults(), faults)

    def test_every_key_replays_before_and_after(self):
        self.assert_every_key_replays()
        self.upgrade()
        self.assert_every_key_replays()

    def test_damaged_windows_stop_a_retry_until_they_are_repaired(self):
        old_store.damage(self.store)
        self.upgrade()
        self.assertLessEqual(WINDOW_FAULTS, {kind for kind, _ in self.faults()})
        garbled_and_emptied = "\n".join(old_store.DAMAGED.strip().splitlines()[:2])
        run_commands(self.store, NEW, garbled_and_emptied, status=7)
        self.store.run(NEW, "check", "--repair", status=7)
        self.assertFalse(WINDOW_FAULTS & {kind for kind, _ in self.faults()})
        self.assert_every_key_replays()

    def test_what_release_1_dropped_comes_back(self):
        self.upgrade()
        self.store.run(NEW, "drop", "shop.old")
        first = min(e["id"] for e in self.store.run(NEW, "list", "shop", "--dropped"))
        self.store.run(NEW, "undrop", "shop.old", "--id", str(first))
        self.assertEqual(self.store.run(NEW, "show", "shop.old.carts")["columns"][0]["type"], "int")

    def test_tables_that_would_now_be_refused_load_take_writes_and_can_be_mended(self):
        with self.store.serving(OLD) as server:
            names = [table["name"] for table in server.ok("GET", TABLES)["identifiers"]]
            loaded = {name: server.ok("GET", f"{TABLES}/{name}") for name in names}
        self.upgrade()
        self.assertEqual(
            {entity.rpartition(".")[2] for _, entity in self.faults()},
            {"adopted", "clash", "low", "number", "reserved", "twin2"},
        )
        with self.store.serving(NEW) as server:
            for name, old in loaded.items():
                self.assertEqual(server.ok("GET", f"{TABLES}/{name}")["metadata"], old["metadata"])
                server.ok("POST", f"{TABLES}/{name}", setting("upgraded"))
        for table in self.store.run(NEW, "list", "shop.bad"):
            self.store.run(NEW, "alter", table["name"], "--add-column", "more int")
        for fault in self.store.run(NEW, "check", status=7)["faults"]:
            advice = re.search("`idemcat (.*)`", fault["message"])
            self.store.run(NEW, *shlex.split(advice[1] if advice else f"drop {fault['entity']}"))
        self.store.run(NEW, "check")

    def test_an_aged_table_moves_into_segments_at_its_first_write(self):
        with self.store.serving(OLD) as server:
            old = server.ok("GET", AGED)
        self.assertGreater(len(old["metadata"]["snapshots"]), 100)
        self.upgrade()
        with self.store.serving(NEW) as server:
            self.assertEqual(server.ok("GET", AGED)["metadata"], old["metadata"])
            self.assertEqual(self.store.number("SELECT count(*) FROM segments"), 0)
            server.ok("POST", AGED, setting("upgraded"))
            self.assertGreater(self.store.number("SELECT count(*) FROM segments"), 0)
        with self.store.serving(NEW) as server:
            new = server.ok("GET", AGED)
            wanted = old["metadata"]
            last_file = {
                "metadata-file": old["metadata-location"],
                "timestamp-ms": wanted["last-updated-ms"],
            }
            wanted["metadata-log"] = [*wanted["metadata-log"][1:], last_file]
            wanted["properties"]["upgraded"] = "yes"
            wanted["last-updated-ms"] = new["metadata"]["last-updated-ms"]
            self.assertEqual(new["metadata"], wanted)
            file = Path(new["metadata-location"].removeprefix("file://"))
            self.assertEqual(json.loads(file.read_text()), wanted)
            appended = server.ok("POST", AGED, appending(SNAPSHOTS + 1))["metadata"]
            self.assertEqual(appended["snapshots"][:-1], wanted["snapshots"])
        self.assert_every_key_replays()

    def test_of_racing_processes_one_upgrades_and_no_write_is_lost(self):
        faults = self.faults()
        racers = {
            f"p{number}": self.store.start(program, "alter", "shop", "--set", f"p{number}=1")
            for number, program in enumerate([NEW, NEW, OLD] * 4)
        }
        written, upgrades = set(), 0
        for name, process in racers.items():
            output, errors = process.communicate()
            upgrades += "upgraded" in errors
            if process.returncode == 0:
                written.add(name)
            else:
                self.assertEqual((process.args[0], process.returncode), (OLD, 1), output)
                self.assertIn("format 2", output)
        self.assertEqual(upgrades, 1)
        shop = self.store.run(NEW, "show", "shop")
        self.assertEqual(shop["properties"].keys() & racers.keys(), written)
        self.assert_upgraded_whole(faults)

    def test_a_busy_release_1_server_refuses_from_then_on_and_damages_nothing(self):
        faults = self.faults()
        all_busy = threading.Barrier(4, timeout=60)

        def create_until_refused(client):
            made = []
            while True:
                table = {"name": f"c{client}n{len(made)}", "schema": old_store.SCHEMA}
                status, answer = server.call("POST", TABLES, table)
                if status != 200:
                    self.assertEqual(status, 503, answer)
                    return made
                made.append(table["name"])
                if len(made) == 1:
                    all_busy.wait()

        with ThreadPoolExecutor() as pool, self.store.serving(OLD) as server:
            clients = pool.map(create_until_refused, range(all_busy.parties - 1))
            all_busy.wait()
            self.upgrade()
            acknowledged = sorted(itertools.chain(*clients))
            rows, files = self.store.rows(), set(self.original.folder.rglob("*.json"))
            fresh = [("GET", AGED), ("GET", TABLES), ("POST", AGED, appending(SNAPSHOTS + 1))]
            for request in [*fresh, ("DELETE", AGED), *self.rest_requests[:8]]:
                status, answer = server.call(*request)
                self.assertEqual(status, 503, request)
                self.assertIn("format 2", answer["error"]["message"])
        for words in (
            ["list"],
            ["alter", "shop", "--set", "a=b"],
            ["check", "--repair"],
            ["purge"],
        ):
            self.assertIn("format 2", self.store.run(OLD, *words, status=1)["error"]["message"])
        self.assertEqual(self.store.rows(), rows)
        self.assertEqual(set(self.original.folder.rglob("*.json")), files)
        made = self.store.run(NEW, "list", "main.web", "--name", "c?n*")
        self.assertEqual(sorted(t["name"].removeprefix("main.web.") for t in made), acknowledged)
        self.assert_upgraded_whole(faults)


class OnSqlite(Upgrade, unittest.TestCase):
    Store = SqliteStore


class OnPostgres(Upgrade, unittest.TestCase):
    Store = PostgresStore

    def test_a_cut_at_any_packet_leaves_one_format_whole_and_the_write_lands_once(self):
        rows, faults = self.store.rows(), self.faults()
        version = self.store.run(OLD, "show", "shop")["version"]
        formats_after_cuts = []
        for point in itertools.count(2):  # The first two packets are the login.
            self.doCleanups()
            self.setUp()
            words = ["alter", "shop", "--set", "a=b", "--key-from", "first write"]
            with (
                self.subTest(point=point),
                CuttingProxy(self.store.location) as proxy,
                self.store.start(NEW, *words, location=proxy.url) as writer,
            ):
                if not proxy.relay(cut_at=point):
                    break
                formats_after_cuts.append(self.store.format())
                if formats_after_cuts[-1] == 1:
                    self.assertEqual(self.store.rows(), rows)
                    self.store.run(OLD, "alter", "main", "--set", "a=b")
                proxy.relay()
                output, errors = writer.communicate()
                self.assertEqual(writer.returncode, 0, errors)
                self.assertEqual(json.loads(output)["entity"]["version"], version + 1)
                self.assert_upgraded_whole(faults)
        self.assertEqual(set(formats_after_cuts), {1, 2})
