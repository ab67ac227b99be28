"""`idemcat serve` on SQLite, with one client and a young table."""

import time
from collections.abc import Iterator

from bench import Bench, medians
from peer_pyiceberg import PyIceberg
from process import expect
from report import Line, at_most, rate_at_least
from serve import TABLE_PATH, property_commit, started
from store import Store


def _seconds_until_ready(store: Store) -> float:
    start = time.perf_counter()
    with started(store) as server:
        server.get("/v1/config")
        return time.perf_counter() - start


def serving(bench: Bench) -> Iterator[Line]:
    """property commits through serve, beside PyIceberg in process; its start and idle memory"""
    commits = bench.sizes.writes
    idle: list[float] = []

    def commits_per_second() -> float:
        store = Store.with_table(bench)
        with started(store) as server:
            server.get(TABLE_PATH)  # The first load writes the first metadata file.
            before = store.version()
            start = time.perf_counter()
            for _ in range(commits):
                server.commit(property_commit())
            seconds = time.perf_counter() - start
            idle.append(server.resident_mebibytes())
        expect("the commits that took effect", store.version() - before, commits)
        return commits / seconds

    store = Store.with_table(bench)
    [ready] = medians(bench.sizes.rounds, lambda: _seconds_until_ready(store))
    yield at_most(50, "ms", "`serve`, from its start to its first answer", ready * 1e3)

    peer_name = f"{PyIceberg(bench).name} in process, which does not sync its file"
    ours, peer = medians(
        bench.sizes.long_rounds,
        commits_per_second,
        lambda: PyIceberg(bench).commits_per_second(commits),
    )
    work = f"`serve`, {commits} keyed property commits from one client"
    yield rate_at_least(1, work, ours, peer_name, peer)
    yield at_most(32, "MiB", "`serve`, memory when idle after them", max(idle))
