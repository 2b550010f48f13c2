"""The log files under a folder in S3. Their bytes are fetched only as they are read."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from agents.ports import LogFile, UpstreamError
from connectors.common.clouds.aws import Aws

LARGEST_FILE = 64 << 20
_URI = re.compile(r"s3[an]?://([a-z0-9][a-z0-9.-]+)(?:/(.*))?")


@dataclass
class S3Logs:
    aws: Aws
    host: str
    problems: list[str] = field(default_factory=list)

    async def under(self, root: str, folder: str) -> list[LogFile]:
        """Paths start with `folder`. A failure is noted and not raised, since EMR's own account is already in hand."""
        if not (uri := _URI.fullmatch(root.rstrip("/"))):
            self.problems.append("the cluster keeps no logs in S3")
            return []
        bucket, base = uri[1], f"{uri[2]}/" if uri[2] else ""
        try:
            sizes, is_cut = await self.aws.call("s3", partial(_list, bucket, base + folder))
        except UpstreamError as error:
            self.problems.append(f"could not list {folder}: {error}")
            return []
        if is_cut:
            self.problems.append(f"listed only the first {len(sizes):,} files of {folder}")
        if not sizes:
            self.problems.append(f"{folder} is not in S3; EMR copies logs there every five minutes")
        if too_large := [key for key, size in sizes.items() if size > LARGEST_FILE]:
            self.problems.append(f"skipped {len(too_large)} of {folder}'s files for being over {LARGEST_FILE >> 20} MB")
        return [
            LogFile(self.host, key.removeprefix(base), size, partial(self._read, bucket, key, size), is_failed_run=True)
            for key, size in sizes.items()
            if size <= LARGEST_FILE
        ]

    async def _read(self, bucket: str, key: str, size: int, offset: int, length: int) -> bytes:
        end = min(size, offset + length)

        def read(s3: Any) -> bytes:
            with closing(s3.get_object(Bucket=bucket, Key=key, Range=f"bytes={offset}-{end - 1}")["Body"]) as body:
                return bytes(body.read(end - offset))

        return bytes(await self.aws.call("s3", read)) if offset < end else b""


def _list(bucket: str, prefix: str, s3: Any) -> tuple[dict[str, int], bool]:
    reply = s3.list_objects_v2(Bucket=bucket, Prefix=prefix)
    return {each["Key"]: each["Size"] for each in reply.get("Contents", [])}, reply["IsTruncated"]
