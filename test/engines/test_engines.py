"""Spark and Trino as clients of one server. They start once, and each test has its own schema."""

import ipaddress
import json
import os
import subprocess
import tempfile
import unittest
from datetime import date, datetime
from pathlib import Path
from types import SimpleNamespace

import psutil
from pyspark.errors import AnalysisException

import minio
import peers

up = SimpleNamespace()


def setUpModule():
    start = unittest.enterModuleContext
    up.folder = Path(start(tempfile.TemporaryDirectory(prefix="idemcat-engines-")))
    uri = start(peers.served(up.folder))
    up.trino = start(peers.trino_engine(up.folder, uri))
    up.spark = start(peers.spark_engine(up.folder, uri))


def run(*words, stdin=None):
    finished = subprocess.run(
        [peers.TOOL, *words],
        cwd=up.folder,
        env=peers.ENVIRONMENT,
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
    )
    if finished.returncode != 0:
        raise AssertionError(f"{words}: {finished.returncode}\n{finished.stdout}{finished.stderr}")
    return finished.stdout


def show(name):
    return json.loads(run("show", name, "--json"))


def metadata(name):
    """The file that the catalog says is current."""
    return json.loads(Path(show(name)["metadata_location"].removeprefix("file:")).read_text())


class EngineTest(unittest.TestCase):
    def tearDown(self):
        run("check")

    def assert_both_read(self, query, rows):
        self.assertEqual(up.spark(query), rows)
        self.assertEqual(up.trino(query), rows)


class WritesOfEither:
    """What each engine must do. The other reads after every step."""

    def start(self, name):
        schema = f"main.{self.engine}_{name}"
        self.sql = getattr(up, self.engine)
        self.sql(f"CREATE SCHEMA {schema}")
        return schema

    def test_create_insert_merge_and_delete(self):
        schema = self.start("rows")
        table = f"{schema}.orders"
        self.sql(f"CREATE TABLE {table} (id bigint NOT NULL, mail varchar(9)) {self.by_bucket}")
        self.sql(f"INSERT INTO {table} VALUES (1, 'a'), (2, 'b'), (3, 'c')")
        self.sql(f"""
            MERGE INTO {table} t
            USING (SELECT * FROM (VALUES (2, 'z'), (3, NULL), (4, 'd')) AS v (id, mail)) s
            ON t.id = s.id
            WHEN MATCHED AND s.mail IS NULL THEN DELETE
            WHEN MATCHED THEN UPDATE SET mail = s.mail
            WHEN NOT MATCHED THEN INSERT (id, mail) VALUES (s.id, s.mail)""")
        self.assert_both_read(f"SELECT * FROM {table} ORDER BY id", [(1, "a"), (2, "z"), (4, "d")])
        self.sql(f"DELETE FROM {table} WHERE mail = 'a'")
        self.assert_both_read(f"SELECT id FROM {table} ORDER BY id", [(2,), (4,)])

    def test_create_as_select_rename_and_drop(self):
        schema = self.start("copies")
        self.sql(f"CREATE TABLE {schema}.first AS SELECT 1 AS id")
        self.sql(f"ALTER TABLE {schema}.first RENAME TO {self.new_name(schema, 'second')}")
        self.sql(f"CREATE TABLE {schema}.first AS SELECT id + 1 AS id FROM {schema}.second")
        self.assert_both_read(f"SELECT * FROM {schema}.first", [(2,)])

        self.sql(f"DROP TABLE {schema}.first")
        self.assertEqual(up.trino(f"SHOW TABLES IN {schema}"), [("second",)])
        self.assert_both_read(f"SELECT * FROM {schema}.second", [(1,)])
        run("undrop", f"{schema}.first")
        self.assert_both_read(f"SELECT * FROM {schema}.first", [(2,)])

        for table in ("first", "second"):
            self.sql(f"DROP TABLE {schema}.{table}")
        self.sql(f"DROP SCHEMA {schema}")
        self.assertNotIn(schema, run("list", "main"))

    def test_create_or_replace(self):
        table = self.start("replaced") + ".t"
        self.sql(f"CREATE TABLE {table} AS SELECT 1 AS id")
        uuid = metadata(table)["table-uuid"]
        self.sql(f"CREATE OR REPLACE TABLE {table} AS SELECT 'a' AS mail, 2 AS id")
        self.assert_both_read(f"SELECT * FROM {table}", [("a", 2)])
        self.assertEqual(metadata(table)["table-uuid"], uuid)

    def test_evolve_columns_and_partitioning(self):
        table = self.start("evolved") + ".t"
        self.sql(f"CREATE TABLE {table} (id int, mail varchar(9), spare int)")
        self.sql(f"INSERT INTO {table} VALUES (1, 'a', 0)")
        for change in (
            "RENAME COLUMN mail TO email",
            "DROP COLUMN spare",
            "ADD COLUMN placed date",
            self.widen_id,
            self.partition_by_month,
        ):
            self.sql(f"ALTER TABLE {table} {change}")
        self.sql(f"INSERT INTO {table} VALUES (5000000000, 'b', DATE '2024-02-29')")
        self.assert_both_read(
            f"SELECT id, email, placed FROM {table} ORDER BY id",
            [(1, "a", None), (5000000000, "b", date(2024, 2, 29))],
        )
        self.assertEqual(metadata(table)["partition-specs"][-1]["fields"][0]["transform"], "month")

    def test_compact_and_expire_snapshots(self):
        table = self.start("expired") + ".t"
        self.sql(f"CREATE TABLE {table} AS SELECT 1 AS id")
        self.sql(f"INSERT INTO {table} VALUES (2)")
        self.compact(table)
        before = metadata(table)["snapshots"]
        self.assertEqual(before[-1]["summary"]["operation"], "replace")

        self.expire(table)
        self.assertEqual(metadata(table)["snapshots"], before[-1:])
        self.assertFalse(Path(before[0]["manifest-list"].removeprefix("file:")).exists())
        self.assert_both_read(f"SELECT * FROM {table} ORDER BY id", [(1,), (2,)])


class SparkTest(WritesOfEither, EngineTest):
    engine = "spark"
    by_bucket = """PARTITIONED BY (bucket(2, id))
        TBLPROPERTIES ('write.merge.mode' = 'merge-on-read')"""
    widen_id = "ALTER COLUMN id TYPE bigint"
    partition_by_month = "ADD PARTITION FIELD month(placed)"

    def new_name(self, schema, table):
        return f"{schema.removeprefix('main.')}.{table}"

    def compact(self, table):
        options = "map('rewrite-all', 'true')"
        self.sql(f"CALL main.system.rewrite_data_files('{table}', options => {options})")

    def expire(self, table):
        self.sql(f"CALL main.system.expire_snapshots('{table}', TIMESTAMP '{datetime.now()}')")

    def test_branches_and_tags(self):
        table = self.start("refs") + ".t"
        self.sql(f"CREATE TABLE {table} AS SELECT 1 AS id")
        self.sql(f"ALTER TABLE {table} CREATE TAG start RETAIN 7 DAYS")
        self.sql(f"ALTER TABLE {table} CREATE BRANCH audit")
        self.sql(f"INSERT INTO {table}.branch_audit VALUES (2)")
        self.assert_both_read(f"SELECT * FROM {table}", [(1,)])
        self.sql(f"CALL main.system.fast_forward('{table}', 'main', 'audit')")
        self.assert_both_read(f"SELECT * FROM {table} ORDER BY id", [(1,), (2,)])
        self.assert_both_read(f"SELECT * FROM {table} FOR VERSION AS OF 'start'", [(1,)])

    def test_views(self):
        schema = self.start("views")
        self.sql(f"CREATE TABLE {schema}.t AS SELECT id FROM range(4)")
        self.sql(f"CREATE VIEW {schema}.v COMMENT 'Big' AS SELECT id FROM {schema}.t WHERE id > 2")
        self.assertEqual(self.sql(f"SELECT * FROM {schema}.v"), [(3,)])

        self.sql(f"CREATE OR REPLACE VIEW {schema}.v AS SELECT count(*), 'n' FROM {schema}.t")
        self.sql(f"ALTER VIEW {schema}.v SET TBLPROPERTIES ('team' = 'sales')")
        self.assertEqual(self.sql(f"SELECT * FROM {schema}.v"), [(4, "n")])
        self.assertEqual(show(f"{schema}.v")["properties"]["team"], "sales")

        self.sql(f"ALTER VIEW {schema}.v RENAME TO {schema}.w")
        self.assertEqual([row[1] for row in self.sql(f"SHOW VIEWS IN {schema}")], ["w"])
        self.assertEqual(up.trino(f"SHOW TABLES IN {schema}"), [("t",)])
        self.sql(f"DROP VIEW {schema}.w")
        with self.assertRaisesRegex(AnalysisException, "TABLE_OR_VIEW_NOT_FOUND"):
            self.sql(f"SELECT * FROM {schema}.w")
        run("undrop", f"{schema}.w")
        self.assertEqual(self.sql(f"SELECT * FROM {schema}.w"), [(4, "n")])

    def test_v3_has_variants_deletion_vectors_and_row_lineage(self):
        table = self.start("v3") + ".t"
        self.sql(f"""
            CREATE TABLE {table} (id int, body variant)
            TBLPROPERTIES ('format-version' = '3', 'write.update.mode' = 'merge-on-read')""")
        self.sql(f"""INSERT INTO {table} SELECT id, parse_json('{{"n": 7}}') FROM range(2)""")
        self.sql(f"INSERT INTO {table} VALUES (2, NULL)")
        self.sql(f"""UPDATE {table} SET body = parse_json('{{"n": 8}}') WHERE id = 1""")
        self.assertEqual(
            self.sql(f"""
                SELECT variant_get(body, '$.n', 'int'), _row_id, _last_updated_sequence_number
                FROM {table} ORDER BY id"""),
            [(7, 0, 1), (8, 1, 3), (None, 2, 2)],
        )
        self.assertEqual(self.sql(f"SELECT file_format FROM {table}.delete_files"), [("PUFFIN",)])

    def test_an_upgrade_to_v3_keeps_rows_and_takes_a_default_from_the_shell(self):
        table = self.start("upgraded") + ".t"
        self.sql(f"CREATE TABLE {table} AS SELECT 1 AS id")
        self.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('format-version' = '3')")
        run("alter", table, "--add-column", "n int not null default 5")
        self.sql(f"INSERT INTO {table} VALUES (2, 6), (3, DEFAULT)")
        self.assertEqual(self.sql(f"SELECT * FROM {table} ORDER BY id"), [(1, 5), (2, 6), (3, 5)])
        self.assertEqual(self.sql(f"SELECT _row_id FROM {table} ORDER BY 1"), [(0,), (1,), (2,)])

    def test_it_runs_an_export_and_diff_finds_no_difference(self):
        source = str(Path(__file__).with_name("exported.sql"))
        run("sync", source, "--db", "source.db", "--create")
        self.run_export(run("export", "--db", "source.db"))
        run("diff", source)

    def test_it_runs_an_export_of_what_the_engines_made(self):
        schema = self.start("made")
        self.sql(f"CREATE EXTERNAL TABLE {schema}.a (id int) COMMENT 'By Spark'")
        up.trino(f"""
            CREATE TABLE {schema}.b (id int, at timestamp(6) with time zone) COMMENT 'By Trino'
            WITH (partitioning = ARRAY['day(at)'], sorted_by = ARRAY['id DESC'])""")
        export = run("export", schema)
        run("rename", schema, f"{schema}_before")
        self.run_export(export)

    def run_export(self, export):
        for statement in export.split(";\n")[:-1]:
            up.spark(statement)
        run("diff", "-", stdin=export)


class TrinoTest(WritesOfEither, EngineTest):
    engine = "trino"
    by_bucket = "WITH (partitioning = ARRAY['bucket(id, 2)'])"
    widen_id = "ALTER COLUMN id SET DATA TYPE bigint"
    partition_by_month = "SET PROPERTIES partitioning = ARRAY['month(placed)']"

    def new_name(self, schema, table):
        return f"{schema}.{table}"

    def compact(self, table):
        self.sql(f"ALTER TABLE {table} EXECUTE optimize")

    def expire(self, table):
        self.sql(f"ALTER TABLE {table} EXECUTE expire_snapshots(retention_threshold => '0s')")


class SparkOnS3Test(EngineTest):
    def test_rows_are_written_and_read_with_vended_credentials(self):
        self.assertNotIn("AWS_ACCESS_KEY_ID", os.environ)
        run("create-catalog", "lake", *minio.options_for_new_catalog())
        up.spark("CREATE SCHEMA lake.sales")
        up.spark("CREATE TABLE lake.sales.orders (id bigint, mail string)")
        up.spark("INSERT INTO lake.sales.orders VALUES (1, 'a'), (2, 'b'), (3, 'c')")
        up.spark("DELETE FROM lake.sales.orders WHERE id = 2")
        up.spark("CREATE TABLE lake.sales.copy AS SELECT * FROM lake.sales.orders")
        for (file,) in up.spark("SELECT file_path FROM lake.sales.copy.files"):
            self.assertRegex(file, "^s3://")

        up.spark("DROP TABLE lake.sales.orders")
        self.assertEqual(up.spark("SELECT id FROM lake.sales.copy ORDER BY id"), [(1,), (3,)])
        run("check", "--files")


class TogetherTest(EngineTest):
    def test_both_write_to_a_table_from_the_shell_and_see_it_altered(self):
        table = "main.shared.t"
        run("create-table", table, "--parents", "--column", "id long", "--column", "mail string")
        up.spark(f"INSERT INTO {table} VALUES (1, 'spark'), (2, 'spark')")
        up.trino(f"UPDATE {table} SET mail = 'trino' WHERE id = 2")
        run("alter", table, "--rename-column", "mail=email", "--add-column", "total int")
        up.trino(f"INSERT INTO {table} VALUES (3, 'trino', 30)")
        up.spark(f"UPDATE {table} SET total = 20 WHERE id = 2")
        self.assert_both_read(
            f"SELECT email, total FROM {table} ORDER BY id",
            [("spark", None), ("trino", 20), ("trino", 30)],
        )

    def test_every_peer_listens_on_loopback_alone(self):
        listeners = [
            (process.name(), ipaddress.ip_address(connection.laddr.ip))
            for process in psutil.Process().children(recursive=True)
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        ]
        self.assertGreaterEqual(len(listeners), 3)
        for name, address in listeners:
            self.assertTrue((getattr(address, "ipv4_mapped", None) or address).is_loopback, name)
