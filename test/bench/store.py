"""A store, driven through the command line, and the plans that fill it."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bench import Bench
from process import Command, Finished, expect, run, run_for_peak

CATALOG = "shop"
NAMESPACE = "sales"
SCHEMA = f"{CATALOG}.{NAMESPACE}"
TABLE = f"{SCHEMA}.orders"
COLUMNS = "id long not null, email string, total decimal(10,2)"

Step = dict[str, Any]


def table_name(number: int) -> str:
    return f"{SCHEMA}.t{number:07}"


def creates(numbers: range) -> Iterable[Step]:
    """Each table's key is made from its name."""
    for name in map(table_name, numbers):
        yield {"op": "create-table", "name": name, "columns": COLUMNS, "key_from": name}


def alters(count: int) -> Iterable[Step]:
    for number in range(count):
        changes = [{"set": {"run": str(number)}}]
        yield {"op": "alter", "name": TABLE, "changes": changes, "key": str(uuid.uuid4())}


def fresh_change() -> list[str]:
    """The options of an alter that neither replays nor leaves the property as it was."""
    key = str(uuid.uuid4())
    return ["--key", key, "--set", f"run={key}"]


class Store:
    def __init__(self, bench: Bench, location: Path | str) -> None:
        """`location` is a SQLite file, or a URL of PostgreSQL."""
        self.bench = bench
        self.location = location

    @property
    def file(self) -> Path:
        assert isinstance(self.location, Path)
        return self.location

    @classmethod
    def with_schema(cls, bench: Bench, url: str | None = None) -> "Store":
        store = cls(bench, url or bench.new_folder() / "idemcat.db")
        store.run("create-schema", SCHEMA, "--parents")
        return store

    @classmethod
    def with_table(cls, bench: Bench) -> "Store":
        store = cls.with_schema(bench)
        store.run("create-table", TABLE, "--column", COLUMNS)
        return store

    def add_warehouse(self) -> Path:
        folder = self.bench.new_folder()
        self.run("alter", CATALOG, "--set", f"warehouse={folder}")
        return folder

    def copy(self, file: Path | None = None) -> "Store":
        """The copy is synced, so that the first write to it does not pay for all of it."""
        file = file or self.bench.new_folder() / "idemcat.db"
        shutil.copyfile(self.file, file)
        _sync(file)
        return Store(self.bench, file)

    def command(self, *words: str | Path) -> Command:
        return [self.bench.tool, "--db", self.location, *words]

    def run(self, *words: str | Path) -> Finished:
        return run(self.command(*words))

    def version(self, name: str = TABLE) -> int:
        return int(self.run("show", name, "--json").json()["version"])

    def apply(self, steps: Iterable[Step]) -> float:
        """The seconds that `apply` takes over the steps, all of which must take effect."""
        plan, count = self._write_plan(steps)
        finished = self.run("apply", plan)
        _finish_plan(plan, count, finished)
        return finished.seconds

    def apply_for_peak(self, steps: Iterable[Step]) -> float:
        """Likewise its peak MiB."""
        plan, count = self._write_plan(steps)
        finished, peak = run_for_peak(self.command("apply", plan))
        _finish_plan(plan, count, finished)
        return peak

    def _write_plan(self, steps: Iterable[Step]) -> tuple[Path, int]:
        lines = [json.dumps(step) for step in steps]
        plan = self.bench.new_folder() / "plan.jsonl"
        plan.write_text("\n".join(lines))
        _sync(plan)
        return plan, len(lines)


def _finish_plan(plan: Path, steps: int, finished: Finished) -> None:
    plan.unlink()
    summary = finished.output.splitlines()[-1].decode().replace(",", "").partition(": ")[2]
    expect("the plan's outcome", summary, f"{steps} applied 0 replayed 0 unchanged")


def _sync(path: Path) -> None:
    with open(path, "rb") as file:
        os.fsync(file.fileno())
