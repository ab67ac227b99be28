"""Commits and reads of a table that has thousands of snapshots, with a local warehouse."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from bench import Bench, medians
from java import compiled
from process import Command, conversation, expect
from report import Line, duration, faster_by, time_at_most, verdict, without_target
from serve import TABLE_PATH, Server, started
from snapshots import History
from store import TABLE, Store

YOUNG = 10
SYNC_CALLS = "fsync,fdatasync,sync_file_range,msync,syncfs,sync"


class OurTable:
    def __init__(self, store: Store, server: Server, history: History) -> None:
        self._store = store
        self._server = server
        self.history = history

    def commit(self, body: str) -> float:
        return self._server.commit(body).seconds

    def append(self) -> float:
        return self.history.append(self.commit)

    def show(self) -> float:
        finished = self._store.run("show", TABLE)
        expect("that the snapshot is shown", b"%d" % self.history.current in finished.output, True)
        return finished.seconds

    def load_refs(self) -> float:
        finished = self._server.get(f"{TABLE_PATH}?snapshots=refs")
        ids = [snapshot["snapshot-id"] for snapshot in finished.json()["metadata"]["snapshots"]]
        expect("the snapshots loaded", ids, [self.history.current])
        return finished.seconds

    def verified_file(self) -> bytes:
        loaded = self._server.get(TABLE_PATH).json()
        text = Path(loaded["metadata-location"].removeprefix("file://")).read_bytes()
        self.history.verify(loaded["metadata"])
        self.history.verify(json.loads(text))
        return text


@contextmanager
def _aged(bench: Bench, snapshots: int, under: Command = ()) -> Iterator[OurTable]:
    store = Store.with_schema(bench)
    history = History(snapshots, store.add_warehouse())
    store.run("register", TABLE, history.first_file)
    with started(store, under) as server:
        table = OurTable(store, server, history)
        history.age(table.commit)
        yield table
        table.verified_file()


class JavaTable:
    """In the JdbcCatalog of Commits.java, which is given the same requests as `serve`."""

    def __init__(self, bench: Bench, ask: Callable[[str], str], snapshots: int) -> None:
        self._ask = ask
        self._name = f"t{snapshots}"
        self._last_read = 0.0
        self._reads: list[float] = []
        self.history = History(snapshots, bench.new_folder())
        self._version = ask(f"register {self._name} {self.history.first_file}")
        self.history.age(self.commit)

    def commit(self, body: str) -> float:
        whole, self._last_read = (
            int(word) / 1e9 for word in self._ask(f"commit {self._name} {body}").split()
        )
        return whole

    def append(self) -> float:
        seconds = self.history.append(self.commit)
        self._reads.append(self._last_read)
        return seconds

    def verify(self) -> None:
        self.history.verify(json.loads(Path(self._ask(f"locate {self._name}")).read_bytes()))

    def describe(self) -> str:
        return (
            f"Iceberg {self._version}'s `JdbcCatalog` on SQLite, warm, in process, which does not "
            f"sync its file and takes {duration(median(self._reads))} to parse the last one"
        )


def _write_and_sync(folder: Path, text: bytes) -> float:
    start = time.perf_counter()
    with open(folder / str(start), "xb") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    return time.perf_counter() - start


def appending(bench: Bench) -> Iterator[Line]:
    """an append through serve at 5,000 snapshots, beside its file alone and Java's JdbcCatalog"""
    many, samples = bench.sizes.snapshots, bench.sizes.calls // 3
    program = compiled(bench, "jdbc/Commits.java", "jdbc-catalog-classpath")
    with conversation([*program, bench.new_folder()]) as ask:
        young_peer, old_peer = (JavaTable(bench, ask, size) for size in (YOUNG, many))
        # The JIT needs more calls than it takes to age a table.
        young_peer.history.age(young_peer.commit, bench.sizes.writes)

        with _aged(bench, many) as table:
            text = table.verified_file()
            write = partial(_write_and_sync, bench.new_folder(), text)
            ours, alone, peer = medians(samples, table.append, write, old_peer.append)
        old_peer.verify()
        work = f"Keyed append through `serve`, at {many:,} snapshots"
        file = f"writing and syncing its metadata file of {len(text) / 1e6:.1f} MB"
        yield time_at_most(5, work, ours, file, alone)
        yield faster_by(3, work, ours, old_peer.describe(), peer)

        with _aged(bench, YOUNG) as table:
            ours, peer = medians(samples, table.append, young_peer.append)
        young_peer.verify()
        work = f"Keyed append through `serve`, at {YOUNG} snapshots"
        yield without_target(faster_by(1, work, ours, young_peer.describe(), peer))


def reading(bench: Bench) -> Iterator[Line]:
    """show, and a load with snapshots=refs, at 5,000 snapshots, beside the same at 10"""
    many = bench.sizes.snapshots
    with _aged(bench, many) as old, _aged(bench, YOUNG) as young:
        for what, read in [
            ("`show`, whole process", OurTable.show),
            ("Load through `serve` with `snapshots=refs`", OurTable.load_refs),
        ]:
            ours, peer = medians(bench.sizes.calls, partial(read, old), partial(read, young))
            yield time_at_most(1.5, f"{what}, at {many:,} snapshots", ours, f"at {YOUNG}", peer)


def syncs(bench: Bench) -> Iterator[Line]:
    """the syncs of one append through serve, as strace counts them"""
    trace = bench.new_folder() / "trace"
    tracer = ["strace", "--daemonize", "--follow-forks", "--seccomp-bpf", f"--trace={SYNC_CALLS}"]

    def so_far() -> int:
        return len(re.findall(r"^\d+ +\w+\(", trace.read_text(), re.MULTILINE))

    with _aged(bench, YOUNG, [*tracer, f"--output={trace}"]) as table:

        def count(body: str) -> float:
            before = so_far()
            table.commit(body)
            return so_far() - before

        counts = [table.history.append(count) for _ in range(bench.sizes.rounds)]
    expect("that strace saw each commit sync", min(counts) > 0, True)
    work = "Syncs in one append through `serve`, with a local warehouse, on SQLite"
    yield Line(work, f"{max(counts):g}", target="at most 7", verdict=verdict(max(counts) <= 7))
