"""`apply` of a folder of SQL migrations, beside Flyway."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench import Bench, medians
from java import compiled
from process import expect, run
from report import Line, faster_by
from store import SCHEMA, Store

MIGRATIONS = 200
MIGRATIONS_PER_TABLE = 4
LAST_TABLE = f"t{MIGRATIONS // MIGRATIONS_PER_TABLE - 1}"
COLUMNS = ["id BIGINT NOT NULL", "email TEXT", "total DECIMAL(10,2)"]
COLUMNS_AT_THE_END = len(COLUMNS) + MIGRATIONS_PER_TABLE - 1


def _write_log(folder: Path) -> None:
    """Each table is created, and then gains columns. Both programs read these very files."""
    for number in range(MIGRATIONS):
        table, change = divmod(number, MIGRATIONS_PER_TABLE)
        statement = (
            f"ALTER TABLE t{table} ADD COLUMN c{change} INTEGER"
            if change > 0
            else f"CREATE TABLE t{table} ({', '.join(COLUMNS)})"
        )
        (folder / f"V{number + 1}__t{table}.sql").write_text(f"{statement};\n")


class Flyway:
    """Its library under a main() of a few lines, which is compiled beforehand."""

    def __init__(self, bench: Bench, log: Path) -> None:
        self._program = compiled(bench, "flyway/Migrate.java", "flyway-classpath")
        self._log = log
        self.version = ""

    def migrate(self, file: Path, pending: int) -> float:
        finished = run([*self._program, file, self._log], {"REDGATE_DISABLE_TELEMETRY": "true"})
        self.version, count = finished.output.decode().split()[-2:]
        expect("the migrations that Flyway ran", int(count), pending)
        with closing(sqlite3.connect(file)) as database:
            columns = database.execute(f"PRAGMA table_info({LAST_TABLE})").fetchall()
        expect("the columns of Flyway's last table", len(columns), COLUMNS_AT_THE_END)
        return finished.seconds


def _apply(store: Store, log: Path, pending: int) -> float:
    finished = store.run("apply", log, "--in", SCHEMA, "--create")
    summary = finished.output.splitlines()[-1].decode().partition(": ")[2]
    wanted = f"{pending} applied, {MIGRATIONS - pending} replayed, 0 unchanged"
    expect("the log's outcome", summary, wanted)
    columns = store.run("show", f"{SCHEMA}.{LAST_TABLE}", "--json").json()["columns"]
    expect("the columns of the last table", len(columns), COLUMNS_AT_THE_END)
    return finished.seconds


def beside_flyway(bench: Bench) -> Iterator[Line]:
    """a folder of SQL migrations on a new store, and again with nothing to do, beside Flyway"""
    log = bench.new_folder()
    _write_log(log)
    flyway = Flyway(bench, log)

    def new_file() -> Path:
        return bench.new_folder() / "store.db"

    # These first runs also warm the caches of both.
    our_store, their_file = Store(bench, new_file()), new_file()
    _apply(our_store, log, MIGRATIONS)
    flyway.migrate(their_file, MIGRATIONS)
    peer_name = f"Flyway {flyway.version} on SQLite, also in one transaction"

    ours, peer = medians(
        bench.sizes.rounds,
        lambda: _apply(Store(bench, new_file()), log, MIGRATIONS),
        lambda: flyway.migrate(new_file(), MIGRATIONS),
    )
    work = f"`apply` of {MIGRATIONS} SQL migrations on a new store, whole process"
    yield faster_by(20, work, ours, peer_name, peer)

    ours, peer = medians(
        bench.sizes.rounds,
        lambda: _apply(our_store, log, 0),
        lambda: flyway.migrate(their_file, 0),
    )
    yield faster_by(20, "The same again, with nothing to do", ours, peer_name, peer)
