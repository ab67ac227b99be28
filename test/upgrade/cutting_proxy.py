"""Breaks a program's first connection to PostgreSQL at a chosen point."""

import contextlib
import itertools
import select
import socket
from urllib.parse import urlsplit


class CuttingProxy(contextlib.AbstractContextManager):
    def __init__(self, url):
        parts = urlsplit(url)
        self.server = (parts.hostname, parts.port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(60)
        address = f"{parts.username}@127.0.0.1:{self.listener.getsockname()[1]}"
        self.url = f"postgresql://{address}{parts.path}?sslmode=disable&gssencmode=disable"

    def __exit__(self, *_):
        self.listener.close()

    def relay(self, cut_at=None):
        """Serves one connection, and hangs up in place of passing on the packet numbered `cut_at`,
        whichever way it goes. True if it did so."""
        with self.listener.accept()[0] as client, socket.create_connection(self.server) as server:
            for number in itertools.count():
                source = select.select([client, server], [], [])[0][0]
                packet = source.recv(1 << 20)
                if not packet or packet == b"X\0\0\0\4":  # The client's goodbye.
                    break
                if number == cut_at:
                    return True
                (server if source is client else client).sendall(packet)
        return False
