from functools import cached_property
from typing import Any

from botocore.config import Config
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):
    """A private bucket. Our files are small, so each is one request, on one client that threads share."""

    # Jobs do their own retrying, and a visitor should hear of a fault quickly.
    client_config = Config(connect_timeout=3, read_timeout=10, retries={"max_attempts": 1}, max_pool_connections=32)

    @cached_property
    def client(self) -> Any:
        return self.connection.meta.client

    def _open(self, name: str, mode: str = "rb") -> ContentFile:
        try:
            return ContentFile(self.client.get_object(Bucket=self.bucket_name, Key=name)["Body"].read())
        except self.client.exceptions.NoSuchKey:
            raise FileNotFoundError(name) from None

    def _save(self, name: str, content: ContentFile) -> str:
        self.client.put_object(Bucket=self.bucket_name, Key=name, Body=content.read())
        return name
