"""How fast `apply` is, how its time grows with the plan, and how much memory it takes."""

from collections.abc import Iterator
from functools import partial

from bench import Bench, medians
from peer_pyiceberg import PyIceberg
from process import expect
from report import Line, at_most, rate_at_least, time_at_most
from store import Store, alters, creates, table_name


def _create(bench: Bench, steps: int) -> float:
    store = Store.with_schema(bench)
    seconds = store.apply(creates(range(steps)))
    expect("the last table's version", store.version(table_name(steps - 1)), 1)
    return seconds


def _alter(bench: Bench, steps: int) -> float:
    store = Store.with_table(bench)
    seconds = store.apply(alters(steps))
    expect("the version", store.version(), 1 + steps)
    return seconds


def beside_pyiceberg(bench: Bench) -> Iterator[Line]:
    """a plan of keyed creates, beside PyIceberg's create_table in process"""
    steps = bench.sizes.creates
    pyiceberg = PyIceberg(bench)
    ours, peer = medians(
        bench.sizes.long_rounds,
        lambda: steps / _create(bench, steps),
        lambda: pyiceberg.creates_per_second(bench.sizes.writes // 4),
    )
    work = f"`apply` of {steps:,} keyed creates in one commit, no warehouse"
    peer_name = f"{pyiceberg.name}'s `create_table`, with a commit and a file each"
    yield rate_at_least(50, work, ours, peer_name, peer)


def tenfold(bench: Bench) -> Iterator[Line]:
    """plans beside plans of a tenth of the steps: creates, and alters of one table"""
    for what, apply, steps, rounds in [
        ("keyed creates", _create, bench.sizes.creates, bench.sizes.long_rounds),
        ("keyed alters of one table", _alter, bench.sizes.alters, bench.sizes.rounds),
    ]:
        tenth = steps // 10
        long, short = medians(rounds, partial(apply, bench, steps), partial(apply, bench, tenth))
        yield time_at_most(12, f"`apply` of {steps:,} {what}", long, f"{tenth:,} of them", short)


def memory(bench: Bench) -> Iterator[Line]:
    """the peak memory of a plan of 100,000 keyed creates"""
    steps = bench.sizes.creates
    peak = Store.with_schema(bench).apply_for_peak(creates(range(steps)))
    yield at_most(300, "MiB", f"`apply` of {steps:,} keyed creates, peak memory", peak)
