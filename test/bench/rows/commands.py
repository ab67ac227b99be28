"""What one `idemcat alter` costs as a whole process, alone and in a crowd."""

import uuid
from collections.abc import Iterator

from bench import Bench, medians
from peer_pyiceberg import PyIceberg
from process import Command, expect, run, run_for_peak
from report import Line, at_most, faster_by, no_failures, rate_at_least, time_at_most
from store import TABLE, Store, alters, fresh_change

LIVE_KEYS = 100
KEYED_ALTER = f"Keyed `alter`, whole process, window of {LIVE_KEYS}, no warehouse"
RACERS = 32


class SteadyTable:
    """Its window stays the same size, since each alter drops the expired key of the one before."""

    def __init__(self, bench: Bench) -> None:
        self._store = Store.with_table(bench)
        self._store.apply(alters(LIVE_KEYS - 1))
        self._version = self._store.version()
        self.alter()

    def next_alter(self) -> Command:
        self._version += 1
        return self._store.command("alter", TABLE, *fresh_change(), "--ttl", "1ms")

    def alter(self) -> float:
        return run(self.next_alter()).seconds

    def verify(self) -> None:
        expect("the version", self._store.version(), self._version)
        [window] = self._store.run("inspect-keys", TABLE, "--summary", "--json").json()
        expect("the keys in the window", window["keys"], LIVE_KEYS)


def beside_sqlite_shell(bench: Bench) -> Iterator[Line]:
    """one keyed alter, beside the sqlite3 shell updating one row; its peak memory"""
    file = bench.new_folder() / "plain.db"

    def shell(sql: str) -> Command:
        # The rollback journal is the default, and `-init` keeps the user's settings out.
        return ["sqlite3", "-batch", "-init", "/dev/null", file, f"PRAGMA synchronous=EXTRA; {sql}"]

    def update() -> float:
        change = f"version = version + 1, run = '{uuid.uuid4()}'"
        return run(shell(f"UPDATE t SET {change} WHERE id = 1")).seconds

    run(shell("CREATE TABLE t (id INTEGER PRIMARY KEY, version INTEGER, run TEXT)"))
    run(shell("INSERT INTO t VALUES (1, 0, '')"))
    table = SteadyTable(bench)
    ours, peer = medians(bench.sizes.calls, table.alter, update)
    peak = max(run_for_peak(table.next_alter())[1] for _ in range(bench.sizes.rounds))
    table.verify()
    expect("the shell's updates", run(shell("SELECT version FROM t")).json(), bench.sizes.calls)

    version = run(shell("SELECT sqlite_version()")).output.decode().strip()
    yield time_at_most(1.3, KEYED_ALTER, ours, f"`sqlite3` {version} updating one row", peer)
    yield at_most(10, "MiB", "Keyed `alter`, peak memory", peak)


def beside_pyiceberg_cli(bench: Bench) -> Iterator[Line]:
    """one keyed alter, beside PyIceberg's command line setting a property"""
    table = SteadyTable(bench)
    pyiceberg = PyIceberg(bench)

    def alter() -> float:
        return medians(bench.sizes.calls // bench.sizes.rounds, table.alter)[0]

    def set_property() -> float:
        value = str(uuid.uuid4())
        seconds = pyiceberg.set_property(value)
        pyiceberg.expect_property(value)
        return seconds

    set_property()  # Python compiles its modules on first use.
    ours, peer = medians(bench.sizes.rounds, alter, set_property)
    table.verify()
    peer_name = f"{pyiceberg.name}'s CLI setting a property, which also writes a file"
    yield faster_by(150, KEYED_ALTER, ours, peer_name, peer)


def race(bench: Bench) -> Iterator[Line]:
    """keyed alters of one table by 32 processes at a time, beside one at a time"""
    writes = bench.sizes.writes
    failures: list[int] = []

    def rate(processes: int) -> float:
        store = Store.with_table(bench)
        changes = store.file.with_name("changes")
        changes.write_text("".join(" ".join(fresh_change()) + "\n" for _ in range(writes)))
        xargs = ["xargs", f"--arg-file={changes}", "--max-lines=1", f"--max-procs={processes}"]
        finished = run([*xargs, *store.command("alter", TABLE)], may_fail=processes > 1)
        applied = store.version() - 1
        if finished.status == 0:
            expect("the alters that took effect", applied, writes)
        else:
            failures.append(max(writes - applied, 1))
        return applied / finished.seconds

    crowd, alone = medians(bench.sizes.long_rounds, lambda: rate(RACERS), lambda: rate(1))
    work = f"{RACERS} processes on one table"
    yield rate_at_least(0.7, f"{work}, {writes} keyed alters", crowd, "one process", alone)
    yield no_failures(work, sum(failures), writes * bench.sizes.long_rounds)
