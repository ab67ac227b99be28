"""What the rows share: the sizes, the programs, scratch folders and the taking of turns."""

import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Sizes:
    calls: int  # Samples of work that takes milliseconds.
    rounds: int  # Samples of work that takes about a second.
    long_rounds: int  # Samples of work that takes longer.
    few_tables: int
    many_tables: int
    few_records: int  # In the journal.
    many_records: int
    creates: int  # Steps of the longest plan of creates.
    alters: int  # Steps of the longest plan on one table.
    writes: int  # In one round of a rate.
    snapshots: int  # Of an aged table.


FULL = Sizes(
    calls=301,
    rounds=5,
    long_rounds=3,
    few_tables=1_000,
    many_tables=1_000_000,
    few_records=1_000,
    many_records=1_000_000,
    creates=100_000,
    alters=10_000,
    writes=640,
    snapshots=5_000,
)
QUICK = Sizes(
    calls=5,
    rounds=1,
    long_rounds=1,
    few_tables=100,
    many_tables=2_000,
    few_records=300,
    many_records=2_000,
    creates=1_000,
    alters=500,
    writes=64,
    snapshots=300,
)


class Bench:
    def __init__(self, build: Path, scratch: Path, sizes: Sizes) -> None:
        self.build = build
        # Copied, as by an install: the kernel caches a file that the linker has just written in
        # smaller pieces, which take longer to map.
        for program in ("idemcat", "idemcat-serve"):
            shutil.copy(build / program, scratch)
        self.tool = scratch / "idemcat"
        self.library = build / "bench_library"
        self.sizes = sizes
        # What is put here lasts the whole run.
        self.scratch = scratch
        self._row_scratch = scratch

    @contextmanager
    def row(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            self._row_scratch = Path(folder)
            yield

    def new_folder(self) -> Path:
        """It lasts until the row ends."""
        return Path(tempfile.mkdtemp(dir=self._row_scratch))


def medians(samples: int, *sides: Callable[[], float]) -> list[float]:
    """The median of each side. They take turns, also at going first, so that drift hits all."""
    figures: list[list[float]] = [[] for _ in sides]
    turns = list(zip(sides, figures, strict=True))
    for _ in range(samples):
        for side, own in turns:
            own.append(side())
        turns.reverse()
    return [statistics.median(own) for own in figures]
