"""The MinIO of scripts/with-minio, for the tests in Python."""

import os
import subprocess
import uuid

ENDPOINT = os.environ.get("IDEMCAT_TEST_S3")
SECRET = os.environ.get("IDEMCAT_TEST_S3_SECRET", "")
# For idemcat alone: a client has only what it is lent.
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "idemcat", "AWS_SECRET_ACCESS_KEY": SECRET} if ENDPOINT else {}


def options_for_new_catalog() -> list[str]:
    """Makes a bucket, and gives the options for a catalog that is there and lends credentials."""
    bucket = uuid.uuid4()
    curl = "curl --disable --silent --show-error --fail -X PUT --aws-sigv4 aws:amz:us-east-1:s3"
    unsigned = "x-amz-content-sha256: UNSIGNED-PAYLOAD"
    subprocess.run(
        [*curl.split(), "-H", unsigned, "--user", f"idemcat:{SECRET}", f"{ENDPOINT}/{bucket}"],
        check=True,
    )
    return [
        f"--set=warehouse=s3://{bucket}/lake",
        f"--set=s3.endpoint={ENDPOINT}",
        "--set=client.region=us-east-1",
        "--set=client.assume-role.arn=arn:aws:iam::123456789012:role/lake",
    ]
