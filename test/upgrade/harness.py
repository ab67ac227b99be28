"""The two releases' programs, and stores of either kind to run them on."""

import contextlib
import http.client
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import uuid
from pathlib import Path
from urllib.parse import urlsplit

OLD = os.environ["IDEMCAT_TEST_RELEASE_1"]
NEW = os.environ["IDEMCAT_TEST_TOOL"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("IDEMCAT_")}

FORMAT_1_ROWS = [
    "SELECT id, parent_id, kind, name, current_version, deleted_at, dropped_by, purged_through,"
    " definition, properties, internal_properties, extension FROM entities",
    "SELECT id, time, actor, metalake, request, targets, carrier_id, version, key, expiry"
    " FROM requests",
    "SELECT entity_id, version, request_id, differences FROM versions",
    "SELECT key, entity_id, request_id, expiry FROM key_claims",
]


class Server:
    def __init__(self, uri):
        self.address = urlsplit(uri).netloc

    def call(self, method, path, body=None, key=None):
        """Gives the status and the JSON of the answer."""
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request(method, f"/v1/{path}", body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")

    def ok(self, *request):
        status, answer = self.call(*request)
        assert status < 300, (request, status, answer)
        return answer


class Store:
    """`clean_up` takes what removes the store again, as a test's addCleanup does."""

    def __init__(self, clean_up):
        self.folder = Path(tempfile.mkdtemp(prefix="idemcat-upgrade-"))
        clean_up(shutil.rmtree, self.folder)

    def start(self, program, *words, location=None, **streams):
        return subprocess.Popen(
            [program, *words, "--db", location or self.location, "--json"],
            cwd=self.folder,
            env=ENVIRONMENT,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )

    def run(self, program, *words, status=0, stdin=""):
        """Gives the command's JSON."""
        process = self.start(program, *words, stdin=subprocess.PIPE)
        output, errors = process.communicate(stdin)
        assert process.returncode == status, (words, process.returncode, output, errors)
        return json.loads(output)

    @contextlib.contextmanager
    def serving(self, program):
        words = ["serve", "--listen", "127.0.0.1:0", "--warehouse-dir", "warehouse", "--ttl", "1d"]
        with self.start(program, *words, stderr=subprocess.DEVNULL) as process:
            try:
                yield Server(json.loads(process.stdout.readline())["uri"])
            finally:
                process.terminate()
        assert process.returncode == 0

    def number(self, query):
        return int(self.sql(query)[0])

    def rows(self):
        """Every column that format 1 has."""
        return {row for query in FORMAT_1_ROWS for row in self.sql(query)}


class SqliteStore(Store):
    def __init__(self, clean_up, like=None):
        super().__init__(clean_up)
        self.location = str(self.folder / "idemcat.db")
        if like:
            shutil.copyfile(like.location, self.location)

    def sql(self, statement):
        with contextlib.closing(sqlite3.connect(self.location, 60, isolation_level=None)) as file:
            return ["|".join(map(str, row)) for row in file.execute(statement)]

    def format(self):
        return self.number("PRAGMA user_version")


class PostgresStore(Store):
    def __init__(self, clean_up, like=None):
        super().__init__(clean_up)
        server = os.environ["IDEMCAT_TEST_POSTGRES"]
        self.database = f"test_{uuid.uuid4().hex}"
        self.location = f"{server}/{self.database}"
        template = like.database if like else "template1"
        _psql(f"{server}/postgres", f"CREATE DATABASE {self.database} TEMPLATE {template}")
        clean_up(_psql, f"{server}/postgres", f"DROP DATABASE {self.database} (FORCE)")

    def sql(self, statement):
        return _psql(self.location, f"SET search_path = idemcat; {statement}")

    def format(self):
        return self.number("SELECT version FROM format")


def _psql(url, statement):
    words = ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", url, "-c", statement]
    return subprocess.check_output(words, text=True).splitlines()
