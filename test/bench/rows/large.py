"""Commands in a store of very many tables, beside the same in a smaller one."""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from statistics import median

from bench import Bench, medians
from process import Finished, expect, run_for_peak
from report import Line, at_most, time_at_most
from store import SCHEMA, Store, creates, fresh_change, table_name

STEPS_PER_PLAN = 100_000
# One table in this many has an expired key, which gives a purge work to do.
EXPIRED_EVERY = 10
# The metalake, the catalog and the schema.
ANCESTORS = 3
# No further round starts after this. A run that long has averaged the brief noise itself.
SECONDS_PER_WALK = 25


@cache
def _filled(bench: Bench, tables: int) -> Store:
    """One schema of tables with a key each. Rows share it, so a writer takes a copy."""
    store = Store.with_schema(bench).copy(bench.scratch / f"{tables}.db")
    for first in range(0, tables, STEPS_PER_PLAN):
        steps = list(creates(range(first, min(first + STEPS_PER_PLAN, tables))))
        for step in steps[::EXPIRED_EVERY]:
            step["ttl"] = "1ms"
        store.apply(steps)
    return store


def one_among_many(bench: Bench) -> Iterator[Line]:
    """a keyed alter and a key lookup among 1,000,000 tables, beside the same among 1,000"""
    sizes = bench.sizes
    stores = {n: _filled(bench, n).copy() for n in (sizes.many_tables, sizes.few_tables)}

    def alter(store: Store, name: str) -> float:
        finished = store.run("alter", name, *fresh_change())
        expect("the version", store.version(name), 2)
        return finished.seconds

    def look_up(store: Store, name: str) -> float:
        finished = store.run("inspect-keys", "--key-from", name, "--json")
        expect("the key's table", [key["entity"] for key in finished.json()], [name])
        return finished.seconds

    def spread(work: Callable[[Store, str], float], tables: int) -> Callable[[], float]:
        """Each call takes another table, evenly from the first to the last."""
        names = (table_name(call * tables // sizes.calls) for call in range(sizes.calls))
        return lambda: work(stores[tables], next(names))

    for what, work in [("Key lookup", look_up), ("Keyed `alter`", alter)]:
        many, few = medians(sizes.calls, *(spread(work, tables) for tables in stores))
        title = f"{what}, whole process, among {sizes.many_tables:,} tables"
        yield time_at_most(1.2, title, many, f"among {sizes.few_tables:,}", few)


# Runs a command in a store, with more words, and notes its peak memory.
Measure = Callable[..., Finished]


def _walk(bench: Bench, command: str, walk: Callable[[Measure, Store, int], float]) -> list[Line]:
    """`walk` runs the command once in a store of so many tables, and gives its seconds."""
    peaks: list[float] = []

    def measure(store: Store, *words: str) -> Finished:
        finished, peak = run_for_peak(store.command(*command.split(), *words))
        peaks.append(peak)
        return finished

    tables = bench.sizes.many_tables
    tenth = tables // 10
    long, short = (partial(walk, measure, _filled(bench, n), n) for n in (tables, tenth))
    end = time.monotonic() + SECONDS_PER_WALK
    longs: list[float] = []
    shorts = [short()]
    while not longs or (len(longs) < bench.sizes.long_rounds and time.monotonic() < end):
        longs.append(long())
        shorts.append(short())
    work = f"`{command}` on {tables:,} tables"
    return [
        time_at_most(12, work, median(longs), f"on {tenth:,}", median(shorts)),
        at_most(64, "MiB", f"{work}, peak memory", max(peaks)),
    ]


def _print_tables(measure: Measure, store: Store, tables: int) -> float:
    finished = measure(store)
    expect("the tables printed", finished.output.count(f"{SCHEMA}.".encode()), tables)
    return finished.seconds


def listing(bench: Bench) -> list[Line]:
    """list -r on 1,000,000 tables, beside a tenth of them; its peak memory"""
    return _walk(bench, "list -r", _print_tables)


def inspecting(bench: Bench) -> list[Line]:
    """the same for inspect-keys"""
    return _walk(bench, "inspect-keys", _print_tables)


def purging(bench: Bench) -> list[Line]:
    """the same for purge, with one key in ten expired"""

    def purge(measure: Measure, original: Store, tables: int) -> float:
        store = original.copy()
        finished = measure(store, "--json")
        expect("the keys purged", finished.json()["expired_keys"], tables // EXPIRED_EVERY)
        last = table_name(tables - EXPIRED_EVERY)
        expect(f"the keys of {last}", store.run("inspect-keys", last, "--json").json(), [])
        store.file.unlink()
        return finished.seconds

    return _walk(bench, "purge", purge)


def checking(bench: Bench) -> list[Line]:
    """the same for check"""

    def check(measure: Measure, store: Store, tables: int) -> float:
        finished = measure(store, "--json")
        expect("the entities checked", finished.json()["entities"], tables + ANCESTORS)
        return finished.seconds

    return _walk(bench, "check", check)


def copying(bench: Bench) -> list[Line]:
    """the same for copy"""

    def copy(measure: Measure, store: Store, tables: int) -> float:
        result = Store(bench, bench.new_folder() / "copy.db")
        finished = measure(store, str(result.file), "--json")
        expect("the entities copied", finished.json()["entities"], tables + ANCESTORS)
        expect("the last table's version", result.version(table_name(tables - 1)), 1)
        result.file.unlink()
        return finished.seconds

    return _walk(bench, "copy", copy)
