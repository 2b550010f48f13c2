"""Reads the entries that a sink has put in a Cloud Storage bucket: a JSON entry a line, in files of an hour each."""

import asyncio
import json
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from agents.ports import UpstreamError
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.http import HttpClient, reading_reply, segment
from connectors.common.network import Network
from connectors.logs.gcp.entries import SEVERE, record_of
from connectors.logs.gcp.settings import StorageSinkSettings
from connectors.logs.records import Record
from connectors.logs.search import MOST_PAGES, MOST_RECORDS, Page, Search, quoted

MOST_BYTES = 32 << 20
_SERVICE = "Cloud Storage"
_SIGNS_OF_FILES = {"items", "nextPageToken"}
_MOST_DAYS = 3
_MOST_FILES = 40
_HOUR = timedelta(hours=1)
_SINK_DELAY = timedelta(hours=3)
_HOURLY_FILE = re.compile(r"/([01]\d|2[0-3]):00:00_\d\d:59:59_[SA]\d+(?::\d+)?\.json$")


class StorageSink:
    def __init__(self, settings: StorageSinkSettings, network: Network, sign_in: GcpSignIn) -> None:
        self._settings = settings
        self._objects = f"/storage/v1/b/{segment(settings.bucket)}/o"
        self._http = HttpClient(_SERVICE, settings.url, network, sign_in.headers)

    def describe(self, name: str) -> str:
        return f"entries of {name} in gs://{self._settings.bucket}"

    async def fetch(self, name: str, search: Search) -> Page:
        """A file cannot be searched in place. So the choosing is done here, and there is never more to ask for."""
        gaps: list[str] = []
        files = await self._files(search, gaps)
        now = datetime.now(UTC)
        if search.end > now - _SINK_DELAY and not (files and files[0][0] + _HOUR >= min(search.end, now)):
            gaps.append("the sink writes hourly, and the latest hour is not in the bucket yet")
        found, cuts = await self._download([file for _, file in files], name, search, gaps)
        if len(found) > search.limit:
            cuts.append(f"kept the {search.limit:,} most severe and newest of {len(found):,} records")
        records = [record for _, record in sorted(found, reverse=True)[: search.limit]]
        return Page(records, gaps=gaps if search.is_sample else gaps + cuts)

    async def check(self, search: Search) -> str:
        for log in self._settings.logs:
            if not (await self._list({"prefix": f"{log.strip('/')}/", "maxResults": "1"})).keys() & _SIGNS_OF_FILES:
                raise UpstreamError("rejected", f"gs://{self._settings.bucket} has no folder {log}; check `logs`.")
        return f"gs://{self._settings.bucket} has files of {', '.join(self._settings.logs)}"

    async def close(self) -> None:
        await self._http.close()

    async def _download(
        self, files: list[str], name: str, search: Search, gaps: list[str]
    ) -> tuple[list[tuple[bool, Record]], list[str]]:
        found: list[tuple[bool, Record]] = []
        allowed = bytes_left = MOST_BYTES * search.limit // MOST_RECORDS
        for index, file in enumerate(files):
            if index == _MOST_FILES:
                return found, [f"read the newest {index} of {len(files)} files"]
            try:
                path = f"{self._objects}/{segment(file)}"
                reply = await self._http.request("GET", path, params={"alt": "media"}, most_bytes=bytes_left)
                whole_lines = reply.body.rpartition(b"\n")[0] if reply.is_cut else reply.body
                found += await asyncio.to_thread(_matching, whole_lines, name, search)
            except UpstreamError as error:
                if not found:
                    raise
                gaps.append(f"stopped at {file}: {error}")
                break
            if reply.is_cut:
                return found, [f"stopped after {allowed / 1e6:,.0f} MB, in file {index + 1} of {len(files)}"]
            bytes_left -= len(reply.body)
        return found, []

    async def _files(self, search: Search, gaps: list[str]) -> list[tuple[datetime, str]]:
        """Each with the hour that it covers, newest first."""
        day_count = (search.end.date() - search.start.date()).days + 1
        if day_count > _MOST_DAYS:
            gaps.append(f"listed only the last {_MOST_DAYS} of {day_count} days")
        days = [search.end.date() - timedelta(days=back) for back in range(min(day_count, _MOST_DAYS))]
        files = [file for log in self._settings.logs for day in days for file in await self._day(log, day, gaps)]
        return sorted(((hour, file) for hour, file in files if search.start - _HOUR < hour <= search.end), reverse=True)

    async def _day(self, log: str, day: date, gaps: list[str]) -> list[tuple[datetime, str]]:
        params = {"prefix": f"{log.strip('/')}/{day:%Y/%m/%d}/"}
        files = []
        for _ in range(MOST_PAGES):
            page = await self._list(params)
            with reading_reply(_SERVICE):
                for item in page.get("items", []):
                    if hit := _HOURLY_FILE.search(item["name"]):
                        files.append((datetime.combine(day, time(int(hit[1])), UTC), item["name"]))
            if not page.get("nextPageToken"):
                return files
            params["pageToken"] = str(page["nextPageToken"])
        gaps.append(f"{params['prefix']} has more files than were listed")
        return files

    async def _list(self, params: dict[str, str]) -> Any:
        reply = await self._http.request(
            "GET", self._objects, params=params | {"fields": "kind,items/name,nextPageToken"}
        )
        with reading_reply(_SERVICE):
            page = reply.json()
            if page["kind"] != "storage#objects":
                raise ValueError("not a listing")
        return page


def _matching(lines: bytes, name: str, search: Search) -> list[tuple[bool, Record]]:
    """The period's entries that have the name as one of their fields, each with whether it is severe."""
    field = quoted(name).lower().encode()
    found = []
    with reading_reply(_SERVICE):
        for entry in (json.loads(line) for line in lines.splitlines() if field in line.lower()):
            record = record_of(entry)
            if search.start <= record.time <= search.end and all(
                word.lower() in record.text.lower() for word in search.words
            ):
                found.append((entry.get("severity") in SEVERE, record))
    return found
