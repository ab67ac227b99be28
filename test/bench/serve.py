"""`idemcat serve`, with Python's own HTTP client."""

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

from process import ENVIRONMENT, Command, Failure, Finished, expect, memory_file, tail_of
from store import CATALOG, NAMESPACE, TABLE, Store


def path_of(table: str) -> str:
    return f"/v1/{CATALOG}/namespaces/{NAMESPACE}/tables/{table.rpartition('.')[2]}"


TABLE_PATH = path_of(TABLE)


def keyed_headers() -> dict[str, str]:
    return {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}


def property_commit() -> str:
    """The body of a commit that does not leave the property as it was."""
    updates = [{"action": "set-properties", "updates": {"run": str(uuid.uuid4())}}]
    return json.dumps({"requirements": [], "updates": updates})


class Server:
    """A request is timed from its sending until its answer has been read, but not parsed."""

    def __init__(self, pid: int, connection: HTTPConnection) -> None:
        self._pid = pid
        self._connection = connection
        self.address = (connection.host, connection.port)

    def get(self, path: str) -> Finished:
        return self._ask("GET", path, None, {})

    def commit(self, body: str) -> Finished:
        return self._ask("POST", TABLE_PATH, body.encode(), keyed_headers())

    def resident_mebibytes(self) -> float:
        [kibibytes] = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self._pid}/status").read_text())
        return int(kibibytes) / 1024

    def _ask(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Finished:
        start = time.perf_counter()
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            answer = response.read()
        except HTTPException as error:
            raise Failure(f"{method} {path} got no answer: {error!r}") from error
        seconds = time.perf_counter() - start
        if response.status != 200:
            raise Failure(f"{method} {path} got {response.status}: {answer.decode()}")
        return Finished(seconds, response.status, answer)


@contextmanager
def started(store: Store, under: Command = ()) -> Iterator[Server]:
    """`under` is a program that becomes the server, such as a tracer."""
    command = [*under, *store.command("serve", "--listen", "127.0.0.1:0", "--json")]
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
