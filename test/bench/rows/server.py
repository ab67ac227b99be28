"""`idemcat serve` on SQLite, with Python's own HTTP client."""

import json
import re
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from bench import Bench, medians
from peer_pyiceberg import PyIceberg
from process import ENVIRONMENT, Failure, expect, memory_file, tail_of
from report import Line, at_most, rate_at_least
from store import CATALOG, NAMESPACE, Store

TABLE_PATH = f"/v1/{CATALOG}/namespaces/{NAMESPACE}/tables/orders"


class Server:
    def __init__(self, pid: int, connection: HTTPConnection) -> None:
        self._pid = pid
        self._connection = connection

    def get(self, path: str) -> None:
        self._ask("GET", path, None, {})

    def set_property(self, value: str) -> None:
        updates = [{"action": "set-properties", "updates": {"run": value}}]
        body = json.dumps({"requirements": [], "updates": updates})
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
        self._ask("POST", TABLE_PATH, body, headers)

    def resident_mebibytes(self) -> float:
        [kibibytes] = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self._pid}/status").read_text())
        return int(kibibytes) / 1024

    def _ask(self, method: str, path: str, body: str | None, headers: dict[str, str]) -> None:
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            answer = response.read()
        except HTTPException as error:
            raise Failure(f"{method} {path} got no answer: {error!r}") from error
        if response.status != 200:
            raise Failure(f"{method} {path} got {response.status}: {answer.decode()}")


@contextmanager
def _started(store: Store) -> Iterator[Server]:
    command = store.command("serve", "--listen", "127.0.0.1:0", "--json")
    with (
        memory_file() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=ENVIRONMENT) as process,
    ):
        try:
            assert process.stdout is not None
            line = process.stdout.readline().decode().strip()
            uri = json.loads(line or "{}").get("uri")
            if uri is None:
                raise Failure(f"the server did not start: {line or tail_of(log)}")
            with closing(HTTPConnection(urlsplit(uri).netloc, timeout=60)) as connection:
                yield Server(process.pid, connection)
        finally:
            process.terminate()
    expect("the server's exit code", process.returncode, 0)


def _seconds_until_ready(store: Store) -> float:
    start = time.perf_counter()
    with _started(store) as server:
        server.get("/v1/config")
        return time.perf_counter() - start


def serving(bench: Bench) -> Iterator[Line]:
    """property commits through serve, beside PyIceberg in process; its start and idle memory"""
    commits = bench.sizes.writes
    idle: list[float] = []

    def commits_per_second() -> float:
        store = Store.with_table(bench)
        with _started(store) as server:
            server.get(TABLE_PATH)  # The first load writes the first metadata file.
            before = store.version()
            start = time.perf_counter()
            for number in range(commits):
                server.set_property(str(number))
            seconds = time.perf_counter() - start
            idle.append(server.resident_mebibytes())
        expect("the commits that took effect", store.version() - before, commits)
        return commits / seconds

    store = Store.with_table(bench)
    [ready] = medians(bench.sizes.rounds, lambda: _seconds_until_ready(store))
    yield at_most(50, "ms", "`serve`, from its start to its first answer", ready * 1e3)

    peer_name = f"{PyIceberg(bench).name} in process, which does not sync its file"
    ours, peer = medians(
        bench.sizes.long_rounds,
        commits_per_second,
        lambda: PyIceberg(bench).commits_per_second(commits),
    )
    work = f"`serve`, {commits} keyed property commits from one client"
    yield rate_at_least(1, work, ours, peer_name, peer)
    yield at_most(32, "MiB", "`serve`, memory when idle after them", max(idle))
