"""Many HTTP clients in one thread, which leave the processor to the server.

Their requests are made beforehand, and of an answer they look only at the status and the length.
"""

import re
import selectors
import socket
import time
from collections import deque
from contextlib import ExitStack

from process import Failure
from serve import keyed_headers, path_of, property_commit

HEAD = re.compile(rb"HTTP/1\.1 (\d+).*?\r\ncontent-length: (\d+).*?\r\n\r\n", re.I | re.S)
PATIENCE_SECONDS = 120


def _request(address: tuple[str, int], table: str) -> bytes:
    body = property_commit()
    headers = {"Host": f"{address[0]}:{address[1]}", "Content-Length": len(body), **keyed_headers()}
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST {path_of(table)} HTTP/1.1\r\n{fields}\r\n{body}".encode()


def _read_status(client: socket.socket) -> int:
    answer = b""
    while not (head := HEAD.match(answer)) or len(answer) < head.end() + int(head[2]):
        if not (more := client.recv(1 << 16)):
            raise Failure("the server closed a connection")
        answer += more
    return int(head[1])


def commit_all(
    address: tuple[str, int], clients: int, tables: list[str], commits: int
) -> tuple[float, int]:
    """Makes that many keyed commits to each table, never two to one table at a time.

    Gives the seconds that all took, and how many failed.
    """
    waiting = deque([_request(address, table) for _ in range(commits)] for table in tables)
    failures = 0
    with ExitStack() as stack, selectors.DefaultSelector() as busy:
        idle = [
            stack.enter_context(socket.create_connection(address, PATIENCE_SECONDS))
            for _ in range(clients)
        ]
        start = time.perf_counter()
        while waiting or busy.get_map():
            while waiting and idle:
                client, requests = idle.pop(), waiting.popleft()
                client.sendall(requests.pop())
                busy.register(client, selectors.EVENT_READ, (client, requests))
            if not (ready := busy.select(PATIENCE_SECONDS)):
                raise Failure("the server stopped answering")
            for key, _ in ready:
                client, requests = key.data
                failures += _read_status(client) != 200
                busy.unregister(client)
                idle.append(client)
                if requests:
                    waiting.append(requests)
        seconds = time.perf_counter() - start
    return seconds, failures
