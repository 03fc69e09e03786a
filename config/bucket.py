from functools import cached_property
from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage

PROBE = "pelicat-probe"


class BucketStorage(S3Storage):
    """A private bucket. Our files are small, so each is one request, on one client that threads share."""

    # Jobs do their own retrying, and a visitor should hear of a fault quickly.
    client_config = Config(connect_timeout=3, read_timeout=10, retries={"max_attempts": 1}, max_pool_connections=32)

    @cached_property
    def client(self) -> Any:
        return self.connection.meta.client

    def read(self, name: str) -> bytes:
        return self.client.get_object(Bucket=self.bucket_name, Key=name)["Body"].read()

    def may_read(self) -> bool:
        """Raises ClientError if even a file that is known to exist is refused."""
        self._save(PROBE, ContentFile(b""))
        return self.read(PROBE) == b""

    def _open(self, name: str, mode: str = "rb") -> ContentFile:
        try:
            return ContentFile(self.read(name))
        except ClientError as error:
            code = error.response["Error"]["Code"]
            # To a key without the right to list the bucket, S3 refuses a missing file and does not call it missing.
            if code == "NoSuchKey" or (code == "AccessDenied" and self.may_read()):
                raise FileNotFoundError(name) from None
            raise

    def _save(self, name: str, content: ContentFile) -> str:
        self.client.put_object(Bucket=self.bucket_name, Key=name, Body=content.read())
        return name
