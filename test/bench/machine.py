"""Says what the figures were measured on."""

import os
import platform
import re
import time
from pathlib import Path

from bench import Bench, medians
from process import run
from report import duration


def describe(bench: Bench) -> str:
    processor = _field(Path("/proc/cpuinfo"), r"model name\s*: (.*)") or platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    file_system = _first_line("findmnt", "-n", "-o", "FSTYPE", "--target", str(bench.scratch))
    cache = bench.build / "CMakeCache.txt"
    compiler = _first_line(_field(cache, r"CMAKE_CXX_COMPILER:\w+=(.*)"), "--version")
    build_type = _field(cache, r"CMAKE_BUILD_TYPE:\w+=(.*)")
    return (
        f"- Hardware: {len(os.sched_getaffinity(0))} cores of {processor}, {memory:.0f} GiB; "
        f"{file_system}, where writing and syncing 4 KiB takes {duration(_sync_seconds(bench))}\n"
        f"- Software: Linux {platform.release()}; {compiler}, build type {build_type}\n"
        f"- Load average at the start: {os.getloadavg()[0]:.2f}"
    )


def _field(file: Path, pattern: str) -> str:
    match = re.search(f"^{pattern}$", file.read_text(), re.MULTILINE)
    return match[1] if match else ""


def _first_line(*command: str) -> str:
    return run(command).output.decode().partition("\n")[0]


def _sync_seconds(bench: Bench) -> float:
    with open(bench.scratch / "synced", "wb", buffering=0) as file:

        def append() -> float:
            start = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            return time.perf_counter() - start

        return medians(bench.sizes.calls, append)[0]
