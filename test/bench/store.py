"""A SQLite store, driven through the command line, and the plans that fill it."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bench import Bench
from process import Command, Finished, expect, run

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
    def __init__(self, bench: Bench, file: Path) -> None:
        self.bench = bench
        self.file = file

    @classmethod
    def with_schema(cls, bench: Bench) -> "Store":
        store = cls(bench, bench.new_folder() / "idemcat.db")
        store.run("create-schema", SCHEMA, "--parents")
        return store

    @classmethod
    def with_table(cls, bench: Bench) -> "Store":
        store = cls.with_schema(bench)
        store.run("create-table", TABLE, "--column", COLUMNS)
        return store

    def copy(self, file: Path | None = None) -> "Store":
        """The copy is synced, so that the first write to it does not pay for all of it."""
        file = file or self.bench.new_folder() / "idemcat.db"
        shutil.copyfile(self.file, file)
        _sync(file)
        return Store(self.bench, file)

    def command(self, *words: str | Path) -> Command:
        return [self.bench.tool, "--db", self.file, *words]

    def run(self, *words: str | Path) -> Finished:
        return run(self.command(*words))

    def version(self, name: str = TABLE) -> int:
        return int(self.run("show", name, "--json").json()["version"])

    def apply(self, steps: Iterable[Step]) -> float:
        """The seconds that `apply` takes over the steps, all of which must take effect."""
        lines = [json.dumps(step) for step in steps]
        plan = self.file.with_name("plan.jsonl")
        plan.write_text("\n".join(lines))
        _sync(plan)
        finished = self.run("apply", plan)
        plan.unlink()
        summary = finished.output.splitlines()[-1].decode().replace(",", "").partition(": ")[2]
        expect("the plan's outcome", summary, f"{len(lines)} applied 0 replayed 0 unchanged")
        return finished.seconds


def _sync(path: Path) -> None:
    with open(path, "rb") as file:
        os.fsync(file.fileno())
