"""A KB in an S3 bucket. S3 has no rename, so commits and the lock are conditional puts."""

import functools
import os
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from factmill.kb.storage import LOCK_FILE, second_writer
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key

try:
    import boto3
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError
except ImportError as error:
    raise FactmillError("a KB on S3 needs boto3: install factmill with its s3 extra") from error

LEASE_SECONDS = 30.0
_DOWNLOADS_AT_ONCE = 8
_DELETES_AT_ONCE = 1000
_LOST_RACE = ("PreconditionFailed", "ConditionalRequestConflict")


@functools.cache
def _client() -> Any:
    return boto3.session.Session().client("s3")


@dataclass(frozen=True)
class S3Storage:
    location: str

    @property
    def cache(self) -> Path:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = home / "factmill" / content_key(self.location)
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return folder

    def is_unused(self) -> bool:
        with self._s3() as s3:
            listing = s3.list_objects_v2(Bucket=self._bucket, Prefix=self._key(""), MaxKeys=3)
        keys = {entry["Key"] for entry in listing.get("Contents", [])}
        return keys <= {self._key(""), self._key(LOCK_FILE)}

    def sizes(self, folder: str) -> dict[str, int]:
        with self._s3() as s3:
            paginator = s3.get_paginator("list_objects_v2")
            return {
                entry["Key"].removeprefix(self._key("")): entry["Size"]
                for page in paginator.paginate(Bucket=self._bucket, Prefix=self._key(f"{folder}/"))
                for entry in page.get("Contents", [])
            }

    def exists(self, name: str) -> bool:
        with self._s3() as s3:
            listing = s3.list_objects_v2(Bucket=self._bucket, Prefix=self._key(name), MaxKeys=1)
        return any(entry["Key"] == self._key(name) for entry in listing.get("Contents", []))

    def read(self, name: str) -> bytes | None:
        found = self._get(name)
        return None if found is None else bytes(found["Body"])

    def fetch(self, names: Iterable[str], scratch: Path) -> list[Path]:
        def download(name: str) -> Path:
            path = scratch / "fetched" / content_key(name)
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                s3.download_file(self._bucket, self._key(name), str(path))
            return path

        with self._s3() as s3, ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
            return list(threads.map(download, names))

    @contextmanager
    def create(self, name: str) -> Iterator[Path]:
        with self.scratch() as folder:
            yield folder / "upload"
            with self._s3() as s3:
                s3.upload_file(str(folder / "upload"), self._bucket, self._key(name))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="factmill-") as folder:
            yield Path(folder)

    def replace(self, name: str, content: bytes, *, expected: bytes | None) -> None:
        found = self._get(name)
        if (found["Body"] if found else None) != expected:
            raise second_writer(self)
        self._put(name, content, found["ETag"] if found else None)

    def delete(self, names: Iterable[str]) -> None:
        keys = [{"Key": self._key(name)} for name in names]
        with self._s3() as s3:
            for first in range(0, len(keys), _DELETES_AT_ONCE):
                batch = keys[first : first + _DELETES_AT_ONCE]
                s3.delete_objects(Bucket=self._bucket, Delete={"Objects": batch})

    def clear(self, folder: str) -> None:
        self.delete(self.sizes(folder))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """A lease that a thread renews. One that is not renewed in time is a dead writer's."""
        released = threading.Event()
        etag = self._put(LOCK_FILE, uuid.uuid4().hex.encode(), self._expired_lease())

        def renew() -> None:
            nonlocal etag
            while not released.wait(LEASE_SECONDS / 6):
                with suppress(FactmillError):  # The commit is conditional even if this is lost.
                    etag = self._put(LOCK_FILE, uuid.uuid4().hex.encode(), etag)

        renewer = threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            released.set()
            renewer.join()
            if (lease := self._get(LOCK_FILE)) and lease["ETag"] == etag:
                self.delete([LOCK_FILE])

    def _expired_lease(self) -> str | None:
        """Wait until the lease that is there has run out, and refuse if it is renewed instead."""
        first = lease = self._get(LOCK_FILE)
        while first and lease:
            if lease["ETag"] != first["ETag"]:
                raise second_writer(self)
            now = parsedate_to_datetime(lease["ResponseMetadata"]["HTTPHeaders"]["date"])
            if (now - lease["LastModified"]).total_seconds() > LEASE_SECONDS:  # The server's clock.
                return str(lease["ETag"])
            time.sleep(1)
            lease = self._get(LOCK_FILE)
        return None

    def _get(self, name: str) -> dict[str, Any] | None:
        with self._s3() as s3, suppress(s3.exceptions.NoSuchKey):
            found = s3.get_object(Bucket=self._bucket, Key=self._key(name))
            return {**found, "Body": found["Body"].read()}
        return None

    def _put(self, name: str, content: bytes, etag: str | None) -> str:
        condition = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        with self._s3() as s3:
            put = s3.put_object(Bucket=self._bucket, Key=self._key(name), Body=content, **condition)
        return str(put["ETag"])

    @contextmanager
    def _s3(self) -> Iterator[Any]:
        try:
            yield _client()
        except (ClientError, BotoCoreError, Boto3Error) as error:
            if isinstance(error, ClientError) and error.response["Error"]["Code"] in _LOST_RACE:
                raise second_writer(self) from error
            raise FactmillError(f"cannot use {self.location}: {error}") from error

    @property
    def _bucket(self) -> str:
        return self.location.split("/")[2]

    def _key(self, name: str) -> str:
        return "/".join([*self.location.split("/")[3:], name])
