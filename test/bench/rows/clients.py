"""Commits to separate tables through `serve` from many clients, beside bare updates."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from bench import ROOT, Bench, medians
from crowd import commit_all
from process import conversation, expect, run
from report import Line, no_failures, rate_at_least, without_target
from serve import started
from store import SCHEMA, Store, creates, table_name

CLIENTS = (1, 8, 32)
# More than the clients, so that all of them have a table to turn to until near the end.
TABLES = 64
PLAIN_TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, version INTEGER)"


def _commits(
    bench: Bench, store: Store, name: str, peer_name: str, bare: Callable[[int], float]
) -> Iterator[Line]:
    """`bare` gives the updates per second of so many clients."""
    store.add_warehouse()
    store.apply(creates(range(TABLES)))
    tables = [table_name(number) for number in range(TABLES)]
    each = bench.sizes.writes // TABLES
    failures: list[int] = []
    with started(store) as server:

        def rate(clients: int, commits: int = each) -> float:
            seconds, failed = commit_all(server.address, clients, tables, commits)
            failures.append(failed)
            return (commits * TABLES - failed) / seconds

        rate(max(CLIENTS), 1)  # The server opens its connections to the store.
        sides = [partial(rate, n) for n in CLIENTS] + [partial(bare, n) for n in CLIENTS]
        rates = medians(bench.sizes.long_rounds, *sides)

    tries = TABLES * (1 + each * (len(failures) - 1))
    applied = sum(table["version"] - 1 for table in store.run("list", SCHEMA, "--json").json())
    expect("the commits that took effect", applied, tries - sum(failures))

    work = f"Keyed commits to separate tables through `serve` on {name}"
    for clients, ours, peer in zip(CLIENTS, rates, rates[len(CLIENTS) :], strict=False):
        title = f"{work}, {clients} at a time"
        yield without_target(rate_at_least(1, title, ours, peer_name, peer))
    some, most = CLIENTS[1:]
    yield rate_at_least(1, f"{work}, {most} at a time", rates[2], f"{some} at a time", rates[1])
    yield no_failures(work, sum(failures), tries)


def on_sqlite(bench: Bench) -> Iterator[Line]:
    """commits through serve from 1, 8 and 32 clients on SQLite, beside bare durable updates"""
    writes = bench.sizes.writes // 2
    with closing(sqlite3.connect(bench.new_folder() / "plain.db", isolation_level=None)) as plain:
        plain.executescript(
            f"PRAGMA synchronous = EXTRA; {PLAIN_TABLE}; INSERT INTO t VALUES (0, 0)"
        )

        def bare(_clients: int) -> float:
            """SQLite takes one writer at a time, so more connections would only wait."""
            start = time.perf_counter()
            for _ in range(writes):
                updated = plain.execute("UPDATE t SET version = version + 1").rowcount
                expect("the rows updated", updated, 1)
            return writes / (time.perf_counter() - start)

        peer_name = "one connection updating a row"
        yield from _commits(bench, Store.with_schema(bench), "SQLite", peer_name, bare)


def on_postgres(bench: Bench) -> Iterator[Line]:
    """the same on PostgreSQL"""
    writes = bench.sizes.writes * 2
    script = bench.new_folder() / "update.sql"
    script.write_text("UPDATE t SET version = version + 1 WHERE id = :client_id;\n")
    tell_url = 'while read -r _; do echo "$IDEMCAT_TEST_POSTGRES/postgres"; done'
    server = [str(ROOT / "scripts/with-postgres"), "sh", "-c", tell_url]
    with conversation(server, {"IDEMCAT_POSTGRES_DURABLE": "1"}) as ask:
        url = ask("")

        def sql(text: str) -> str:
            return run(["psql", "-XAtc", text, url]).output.decode().strip()

        def bare(clients: int) -> float:
            sql("UPDATE t SET version = 0")
            options = [f"--client={clients}", f"--transactions={writes // clients}"]
            pgbench = ["pgbench", "--no-vacuum", "--protocol=prepared", f"--file={script}"]
            [rate] = re.findall(rb"tps = ([\d.]+)", run([*pgbench, *options, url]).output)
            expect("the updates", int(sql("SELECT sum(version) FROM t")), writes)
            return float(rate)

        expect("the server's fsync", sql("SHOW fsync"), "on")
        sql(f"{PLAIN_TABLE}; INSERT INTO t SELECT generate_series(0, {max(CLIENTS)}), 0")
        name = f"PostgreSQL {sql('SHOW server_version').split()[0]}"
        peer_name = "as many of `pgbench` updating a row each"
        yield from _commits(bench, Store.with_schema(bench, url), name, peer_name, bare)
