"""PyIceberg with its SqlCatalog on a SQLite file, as a peer."""

import os
from pathlib import Path

from bench import Bench
from process import Failure, Finished, expect, run

TABLE = "sales.orders"


class PyIceberg:
    """A new catalog that holds one table."""

    def __init__(self, bench: Bench) -> None:
        environment = os.environ.get("IDEMCAT_TEST_PYICEBERG")
        if not environment:
            raise Failure("PyIceberg is missing; install micromamba, or set IDEMCAT_TEST_PYICEBERG")
        self._programs = Path(environment) / "bin"
        home = bench.new_folder()
        # The first settings file found is the only one read, so this keeps the user's out.
        (home / ".pyiceberg.yaml").write_text(
            "catalog:\n"
            "  default:\n"
            "    type: sql\n"
            f"    uri: sqlite:///{home}/catalog.db\n"
            f"    warehouse: file://{home}/warehouse\n"
        )
        self._settings = {"PYICEBERG_HOME": str(home), "AWS_EC2_METADATA_DISABLED": "true"}
        self.name = f"PyIceberg {self._work('prepare').json()}"

    def creates_per_second(self, count: int) -> float:
        return count / float(self._work("create", str(count)).json())

    def commits_per_second(self, count: int) -> float:
        return count / float(self._work("commit", str(count)).json())

    def set_property(self, value: str) -> float:
        """The seconds that its command line takes."""
        return self._run("pyiceberg", "properties", "set", "table", TABLE, "run", value).seconds

    def expect_property(self, value: str) -> None:
        found = self._run("pyiceberg", "--output", "json", "properties", "get", "table", TABLE)
        expect("PyIceberg's property", found.json().get("run"), value)

    def _work(self, *words: str) -> Finished:
        return self._run("python", str(Path(__file__).with_name("pyiceberg_work.py")), *words)

    def _run(self, program: str, *words: str) -> Finished:
        return run([self._programs / program, *words], self._settings)
