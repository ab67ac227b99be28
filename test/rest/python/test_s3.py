"""PyIceberg on MinIO, with no credentials but those that the server lends it."""

import json
import os
import unittest

import pyarrow as pa

import minio
from harness import ServedTest, ids, principal, rows_for

SCHEMA = pa.schema([("id", pa.int64())])


@unittest.skipUnless(minio.ENDPOINT or os.environ.get("CI") == "true", "see scripts/with-minio")
class S3Test(ServedTest):
    def test_rows_are_written_read_and_purged_with_vended_credentials(self):
        self.assertNotIn("AWS_ACCESS_KEY_ID", os.environ)
        self.idemcat("create-catalog", "shop", *minio.options_for_new_catalog())
        team = [principal("etl", write=["shop.sales"]), principal("bi", read=["shop.sales"])]
        (self.folder / "team.json").write_text(json.dumps({"principals": team}))
        uri = self.serve("--principals", "team.json")

        etl = self.connect(uri, token="etl-secret")
        etl.create_namespace("sales")
        orders = etl.create_table("sales.orders", SCHEMA)
        orders.append(rows_for(orders, [{"id": 1}, {"id": 2}]))
        orders.delete("id = 1")
        self.assertEqual(ids(orders), [2])
        with etl.create_table_transaction("sales.staged", SCHEMA) as staging:
            staging.append(rows_for(orders, [{"id": 3}]))
        staged = etl.load_table("sales.staged")
        self.assertEqual(ids(staged), [3])
        with self.assertRaisesRegex(OSError, "ACCESS_DENIED|access denied"):
            orders.io.new_input(staged.metadata_location).open()

        seen = self.connect(uri, token="bi-secret").load_table("sales.orders")
        self.assertEqual(ids(seen), [2])
        with self.assertRaisesRegex(OSError, "ACCESS_DENIED|access denied"):
            seen.append(rows_for(seen, [{"id": 4}]))

        data_file = orders.io.new_input(orders.scan().plan_files()[0].file.file_path)
        etl.purge_table("sales.orders")
        self.assertTrue(data_file.exists())
        self.idemcat("purge", "--dropped", "0s", "--files", "--yes")
        self.assertFalse(data_file.exists())
        self.assertEqual(ids(staged), [3])
        self.idemcat("check", "--files")
