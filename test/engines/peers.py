"""The server and the engines, on loopback. Each is a context manager that stops what it started."""

import json
import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import trino
from pyspark import SparkContext
from pyspark.sql import SparkSession

import minio

TOOL = os.environ["IDEMCAT_TEST_TOOL"]
INSTALLED = Path(os.environ["IDEMCAT_TEST_ENGINES"]).resolve()
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("IDEMCAT_")}
ENVIRONMENT |= minio.CREDENTIALS
LOOPBACK = "127.0.0.1"
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
SECONDS_TO_START = 600


def spark_settings(uri, catalog):
    """As in docs/engines.md."""
    prefix = f"spark.sql.catalog.{catalog}"
    return {
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        prefix: "org.apache.iceberg.spark.SparkCatalog",
        f"{prefix}.type": "rest",
        f"{prefix}.uri": uri,
        f"{prefix}.warehouse": catalog,
        f"{prefix}.cache-enabled": "false",
        f"{prefix}.header.X-Iceberg-Access-Delegation": "vended-credentials",
        "spark.sql.legacy.notReserveProperties": "true",
    }


def trino_settings(uri):
    """As in docs/engines.md."""
    return {
        "connector.name": "iceberg",
        "iceberg.catalog.type": "rest",
        "iceberg.rest-catalog.uri": uri,
        "iceberg.rest-catalog.warehouse": "main",
    }


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(folder):
    """Gives the URI of a server for the store in `folder`."""
    command = [TOOL, "serve", "--json", "--listen", f"{LOOPBACK}:0"]
    with (
        (folder / "serve.log").open("w") as log,
        running(command, cwd=folder, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        yield json.loads(server.stdout.readline())["uri"]


@contextmanager
def spark_engine(folder, uri):
    """Gives a function from a statement to its rows."""
    os.environ["SPARK_LOCAL_IP"] = LOOPBACK
    for_tests = {
        "spark.master": "local[1]",
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.driver.extraClassPath": str(INSTALLED / "jars/*"),
        "spark.driver.extraJavaOptions": " ".join(QUICK_JVM),
        "spark.local.dir": str(folder),
        "spark.log.level": "ERROR",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(folder),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    settings = spark_settings(uri, "main") | spark_settings(uri, "lake") | for_tests
    session = SparkSession.builder.config(map=settings).getOrCreate()
    # Stopping a session leaves its JVM, which ends once its input is closed.
    with SparkContext._gateway.proc, closing(SparkContext._gateway), session:
        yield lambda statement: [tuple(row) for row in session.sql(statement).collect()]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def write_properties(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def configure_trino(folder, uri, port):
    """Gives the command that starts it, with Iceberg's plugin alone."""
    home = INSTALLED / "trino/opt/trino-server"
    write_properties(
        folder / "etc/config.properties",
        {
            "node.environment": "test",
            "node.bind-ip": LOOPBACK,
            "node.internal-address": LOOPBACK,
            "http-server.http.port": port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://{LOOPBACK}:{port}",
            "query.max-hash-partition-count": 1,
            "query.min-hash-partition-count": 1,
            "task.concurrency": 1,
            "web-ui.enabled": "false",
        },
    )
    write_properties(
        folder / "etc/catalog/main.properties",
        trino_settings(uri) | {"iceberg.expire_snapshots.min-retention": "0s"},
    )
    (folder / "plugin").mkdir()
    (folder / "plugin/iceberg").symlink_to(home / "plugin/iceberg")
    options = [
        *QUICK_JVM,
        "-Xmx1500m",
        "-Djdk.attach.allowAttachSelf=true",
        "-Dconfig=etc/config.properties",
    ]
    return ["java", *options, "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"]


@contextmanager
def trino_engine(folder, uri):
    """Gives a function from a statement to its rows."""
    port = free_port()
    command = configure_trino(folder, uri, port)
    log_path = folder / "trino.log"
    with (
        log_path.open("w") as log,
        running(command, cwd=folder, stdout=log, stderr=log) as server,
        trino.dbapi.connect(host=LOOPBACK, port=port, user="tester", timezone="UTC") as connection,
    ):
        deadline = time.monotonic() + SECONDS_TO_START
        while "SERVER STARTED" not in log_path.read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Trino did not start:\n{log_path.read_text()[-8000:]}")
            time.sleep(0.5)
        yield lambda statement: [
            tuple(row) for row in connection.cursor().execute(statement).fetchall()
        ]
