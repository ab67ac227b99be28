"""Principals and TLS, as PyIceberg meets them."""

import json
import os
import subprocess
from unittest import mock

import pyarrow as pa
from pyiceberg import exceptions

from harness import ServedTest, ids, principal, rows_for


class PrincipalsTest(ServedTest):
    def test_credentials_and_rights_over_tls(self):
        certificate = str(self.folder / "cert.pem")
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=idemcat -keyout key.pem"
        subprocess.run(
            [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        team = [principal("etl", write=["shop.sales"]), principal("bi", read=["shop.sales"])]
        (self.folder / "team.json").write_text(json.dumps({"principals": team}))
        self.idemcat("create-table", "shop.hr.salaries", "--parents", "--column", "id long")
        uri = self.serve(
            "--principals", "team.json", "--tls-cert", certificate, "--tls-key", "key.pem"
        )
        # Where this variable is set, it overrides the client's own `ssl.cabundle`.
        self.enterContext(mock.patch.dict(os.environ, REQUESTS_CA_BUNDLE=certificate))

        etl = self.connect(uri, credential="etl:etl-secret")
        etl.create_namespace("sales")
        table = etl.create_table("sales.orders", pa.schema([("id", pa.int64())]))
        table.append(rows_for(table, [{"id": 1}]))
        self.assertRaises(exceptions.ForbiddenError, etl.load_table, "hr.salaries")

        bi = self.connect(uri, token="bi-secret")
        self.assertEqual(bi.list_namespaces(), [("sales",)])
        self.assertEqual(ids(bi.load_table("sales.orders")), [1])
        self.assertRaises(exceptions.ForbiddenError, bi.drop_table, "sales.orders")

        with self.assertRaisesRegex(exceptions.OAuthError, "invalid_client"):
            self.connect(uri, credential="etl:bi-secret")
