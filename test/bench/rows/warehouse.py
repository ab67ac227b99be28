"""What a local warehouse adds to a long plan, and to the wait of a writer who meets that plan."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench import Bench, medians
from process import expect
from report import Line, time_at_most
from store import TABLE, Store, creates, fresh_change

# Between the other writer's alters, so that it does not keep the plan from the lock.
PAUSE_SECONDS = 0.02


def _apply(store: Store, tables: int) -> float:
    return store.apply(creates(range(tables)))


def _longest_wait(store: Store, tables: int) -> float:
    waits: list[float] = []
    with ThreadPoolExecutor() as pool:
        plan = pool.submit(_apply, store, tables)
        while not waits or not plan.done():
            waits.append(store.run("alter", TABLE, *fresh_change(), "--timeout", "5m").seconds)
            time.sleep(PAUSE_SECONDS)
        plan.result()
    expect("the other writer's version", store.version(), 1 + len(waits))
    return max(waits)


def _compare(bench: Bench, work: Callable[[Store, int], float], tables: int) -> list[float]:
    def with_warehouse() -> float:
        store = Store.with_table(bench)
        warehouse = store.add_warehouse()
        figure = work(store, tables)
        folders = {file.parent for file in warehouse.rglob("*.metadata.json")}
        expect("that each table has a metadata file", len(folders) >= tables, True)
        return figure

    def without() -> float:
        return work(Store.with_table(bench), tables)

    return medians(bench.sizes.long_rounds, with_warehouse, without)


def beside_none(bench: Bench) -> Iterator[Line]:
    """a plan of 10,000 creates with a warehouse, beside none; another writer's longest wait"""
    tables = bench.sizes.creates // 10
    compare = partial(_compare, bench, tables=tables)
    ours, peer = compare(_apply)
    work = f"`apply` of {tables:,} keyed creates with a local warehouse"
    yield time_at_most(4, work, ours, "with none", peer)
    ours, peer = compare(_longest_wait)
    yield time_at_most(
        2, "The longest `alter` of another writer meanwhile", ours, "with none", peer
    )
