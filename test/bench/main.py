"""Measures idemcat beside its peers, and prints a Markdown table. scripts/bench runs it."""

import argparse
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import machine
from bench import FULL, QUICK, Bench
from process import Failure
from report import Line, markdown
from rows import (
    aged,
    clients,
    commands,
    journal,
    large,
    library,
    migrations,
    plans,
    schema_as_code,
    server,
    warehouse,
)

Row = Callable[[Bench], Iterable[Line]]

ROWS: dict[str, Row] = {
    "alter": commands.beside_sqlite_shell,
    "cli": commands.beside_pyiceberg_cli,
    "window": library.windows,
    "library": library.full_window,
    "scale": large.one_among_many,
    "history": journal.recent_history,
    "undo": journal.undoing,
    "create": plans.beside_pyiceberg,
    "plan": plans.tenfold,
    "memory": plans.memory,
    "warehouse": warehouse.beside_none,
    "migrate": migrations.beside_flyway,
    "diff": schema_as_code.beside_list,
    "sync": schema_as_code.tenfold,
    "list": large.listing,
    "inspect": large.inspecting,
    "purge": large.purging,
    "check": large.checking,
    "copy": large.copying,
    "race": commands.race,
    "serve": server.serving,
    "append": aged.appending,
    "aged": aged.reading,
    "syncs": aged.syncs,
    "clients": clients.on_sqlite,
    "postgres": library.beside_lock_table,
    "pgclients": clients.on_postgres,
}

NOTES = """
environment:
  IDEMCAT_BENCH_BUILD     a build folder to use as it is, with idemcat_tool and bench_library built
  IDEMCAT_TEST_PYICEBERG  a Python environment with PyIceberg (default: scripts/pyiceberg-env)
  TMPDIR                  where the stores go, and so which disk is measured (default: /var/tmp)

The exit code is 1 if a row could not be measured. A missed target is not a failure."""


def parse_arguments() -> argparse.Namespace:
    rows = "".join(f"  {name:11}{row.__doc__}\n" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Measures idemcat beside its peers, and prints a Markdown table.",
        epilog=f"rows:\n{rows}{NOTES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that rows run")
    parser.add_argument("rows", nargs="*", metavar="ROW", help="the rows to measure (default: all)")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"there is no row '{name}'; choose from {', '.join(ROWS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    lines: list[Line] = []
    failed = False
    with tempfile.TemporaryDirectory(prefix="idemcat-bench.") as scratch:
        build = Path(os.environ["IDEMCAT_BENCH_BUILD"]).resolve()
        bench = Bench(build, Path(scratch).resolve(), QUICK if arguments.quick else FULL)
        conditions = machine.describe(bench)
        for name in arguments.rows or ROWS:
            print(f"bench: {name}", end="", file=sys.stderr, flush=True)
            start = time.monotonic()
            try:
                with bench.row():
                    lines.extend(ROWS[name](bench))
                print(f" took {time.monotonic() - start:.1f} s", file=sys.stderr)
            except (Failure, OSError) as failure:
                print(f" failed: {failure}", file=sys.stderr)
                lines.append(Line(f"Row `{name}`", verdict="**not measured**"))
                failed = True

    print(markdown(lines), conditions, sep="\n\n")
    if arguments.quick:
        print("\nThis was a quick run: its sizes are too small to judge a target by.")
    return int(failed)


if __name__ == "__main__":
    # Ending by an exception removes the stores, which are large.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    sys.exit(main())
