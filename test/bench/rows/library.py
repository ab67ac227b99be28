"""Calls into the library, which the program bench_library times."""

from collections.abc import Iterator
from statistics import median

from bench import ROOT, Bench
from process import expect, run
from report import Line, faster_by, rate_at_least, time_at_most, verdict


def windows(bench: Bench) -> Iterator[Line]:
    """hasLiveKey and recordKey at 1,000 and 10,000 keys, beside warmed-up Jackson"""
    for keys in (1_000, 10_000):
        ours, peer = [], []
        for _ in range(bench.sizes.long_rounds):
            ours.append(run([bench.library, "window", str(bench.sizes.calls), str(keys)]).json())
            peer.append(run([ROOT / "test/jackson/run", "bench", str(keys)]).json())
        expect("the keys", {figures["keys"] for figures in ours + peer}, {keys})
        for call, field in [("hasLiveKey", "has_live_key_us"), ("recordKey", "record_key_us")]:
            own, jackson = (median(f[field] for f in side) / 1e6 for side in (ours, peer))
            yield faster_by(2, f"`{call}`, {keys:,} keys", own, "Jackson Smile, warm", jackson)


def full_window(bench: Bench) -> Iterator[Line]:
    """a keyed alter in process with a window of 9,999, beside raw SQLite rewriting such a row"""
    keys = 9_999
    figures = run([bench.library, "sqlite", str(bench.sizes.calls), str(keys)]).json()
    yield time_at_most(
        2,
        f"Keyed alter through the library, window of {keys:,}",
        figures["alter_us"] / 1e6,
        f"raw SQLite rewriting a row of {figures['bytes'] / 1e3:.0f} kB",
        figures["rewrite_us"] / 1e6,
    )


def beside_lock_table(bench: Bench) -> Iterator[Line]:
    """an alter on PostgreSQL, beside the same under a lock-table row; their round trips"""
    command = [ROOT / "scripts/with-postgres", bench.library]
    figures = run(
        [*command, "postgres", str(bench.sizes.calls * bench.sizes.rounds)],
        {"IDEMCAT_POSTGRES_DURABLE": "1"},
    ).json()
    work = f"Uncontended alter on PostgreSQL {figures['version']}"
    peer_name = "under a lock-table row"
    yield rate_at_least(1.5, work, 1e6 / figures["alter_us"], peer_name, 1e6 / figures["locked_us"])
    ours, peer = figures["alter_round_trips"], figures["locked_round_trips"]
    yield Line(
        f"{work}, round trips",
        f"{ours:g}",
        f"{peer_name}: {peer:g}",
        target="at most 2",
        verdict=verdict(ours <= 2),
    )
