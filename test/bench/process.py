"""Runs a program, and measures it from outside."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

Command = Sequence[str | Path]

# The user's own settings, such as IDEMCAT_TTL or a PyIceberg catalog, must not reach the programs.
ENVIRONMENT = {
    name: os.environ[name]
    for name in ("HOME", "LANG", "LD_LIBRARY_PATH", "LOGNAME", "PATH", "TMPDIR")
    if name in os.environ
}


class Failure(Exception):
    """The work was not done, so its time means nothing."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"{what}: expected {wanted!r}, but found {found!r}")


@dataclass(frozen=True)
class Finished:
    seconds: float
    status: int
    output: bytes

    def json(self) -> Any:
        return json.loads(self.output)


def memory_file() -> IO[bytes]:
    """Output on the disk would add to the cost of the syncs that are being measured."""
    return open(os.memfd_create("output"), "w+b")


def tail_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read()[-2000:].decode(errors="replace").strip()


def run(
    command: Command, settings: Mapping[str, str] | None = None, may_fail: bool = False
) -> Finished:
    """Times the process from its start to its exit. posix_spawn adds the least to that."""
    words = [str(word) for word in command]
    program = shutil.which(words[0])
    if program is None:
        raise Failure(f"{words[0]} was not found")
    environment = {**ENVIRONMENT, **(settings or {})}
    with open(os.devnull, "rb") as nothing, memory_file() as output, memory_file() as errors:
        streams = [
            (os.POSIX_SPAWN_DUP2, file.fileno(), number)
            for number, file in enumerate([nothing, output, errors])
        ]
        start = time.perf_counter()
        child = os.posix_spawn(program, words, environment, file_actions=streams, setpgroup=0)
        try:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        except SystemExit:
            os.killpg(child, signal.SIGTERM)
            os.waitpid(child, 0)
            raise
        seconds = time.perf_counter() - start
        if status != 0 and not may_fail:
            raise Failure(f"`{shlex.join(words)}` exited with {status}: {tail_of(errors)}")
        output.seek(0)
        return Finished(seconds, status, output.read())


def run_for_peak(command: Command) -> tuple[Finished, float]:
    """Also gives the peak resident MiB. A child of this process would inherit Python's peak."""
    with tempfile.NamedTemporaryFile() as kibibytes:
        finished = run(["time", "--format=%M", f"--output={kibibytes.name}", *command])
        return finished, int(kibibytes.read()) / 1024


@contextmanager
def conversation(
    command: Command, settings: Mapping[str, str] | None = None
) -> Iterator[Callable[[str], str]]:
    """With a program that answers each line with one of its own, and ends when its input does."""
    environment = {**ENVIRONMENT, **(settings or {})}
    pipe = subprocess.PIPE
    with (
        memory_file() as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment) as process,
    ):

        def ask(line: str) -> str:
            assert process.stdin is not None and process.stdout is not None
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            if answer := process.stdout.readline():
                return answer.decode().strip()
            raise Failure(f"{command[0]} gave no answer: {tail_of(log)}")

        yield ask
