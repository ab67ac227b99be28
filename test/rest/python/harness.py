"""A store, the real server and PyIceberg's client, new for each test."""

import hashlib
import json
import os
import subprocess
import tempfile
import unittest
import uuid
from pathlib import Path

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable

import minio

TOOL = os.environ["IDEMCAT_TEST_TOOL"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("IDEMCAT_")}
ENVIRONMENT |= minio.CREDENTIALS


def principal(name, **rights):
    digest = hashlib.sha256(f"{name}-secret".encode()).hexdigest()
    return {"name": name, "secret_sha256": digest, **rights}


def rows_for(table, rows):
    return pa.Table.from_pylist(rows, schema=table.schema().as_arrow())


def scanned(table, **options):
    return sorted(table.scan(**options).to_arrow().to_pylist(), key=lambda row: row["id"])


def ids(table, **options):
    return [row["id"] for row in scanned(table, **options)]


class ServedTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="idemcat test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.store = "idemcat.db"
        if os.environ.get("IDEMCAT_TEST_STORE") == "postgres":
            server, database = os.environ["IDEMCAT_TEST_POSTGRES"], f"test_{uuid.uuid4().hex}"
            psql = ["psql", "--no-psqlrc", "--quiet", f"{server}/postgres", "--command"]
            subprocess.run([*psql, f"CREATE DATABASE {database}"], check=True)
            self.addCleanup(
                subprocess.run, [*psql, f"DROP DATABASE {database} (FORCE)"], check=True
            )
            self.store = f"{server}/{database}"

    def idemcat(self, *words, status=0):
        """Runs a command on the store, and gives its JSON."""
        finished = subprocess.run(
            [TOOL, "--db", self.store, "--json", *words],
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(finished.returncode, status, finished.stderr)
        return json.loads(finished.stdout)

    def serve(self, *options):
        """Starts a server, and gives its URI."""
        log_path = self.folder / "serve.log"
        with log_path.open("a") as log:
            server = subprocess.Popen(
                [TOOL, "serve", "--db", self.store, "--json", "--listen", "127.0.0.1:0", *options],
                cwd=self.folder,
                env=ENVIRONMENT,
                stdout=subprocess.PIPE,
                stderr=log,
            )

        def stop():
            server.terminate()
            server.communicate()
            self.assertEqual(server.returncode, 0, log_path.read_text())

        self.addCleanup(stop)
        return json.loads(server.stdout.readline())["uri"]

    def connect(self, uri=None, **properties):
        catalog = RestCatalog("idemcat", uri=uri or self.serve(), **properties)
        self.addCleanup(catalog.close)
        return catalog

    def assert_every_metadata_file_opens(self, table):
        files = sorted(self.folder.glob(f"warehouse/*/{table.metadata.table_uuid}/metadata/*.json"))
        self.assertGreater(len(files), 1)
        for file in files:
            opened = StaticTable.from_metadata(str(file))
            self.assertEqual(opened.metadata.table_uuid, table.metadata.table_uuid)
        current = StaticTable.from_metadata(table.metadata_location)
        self.assertEqual(current.metadata, table.metadata)
        self.assertEqual(scanned(current), scanned(table))
