import os

import pytest

from agents.models import LogQuery, Target, Window
from agents.ports import UpstreamError
from connectors.logs.files import FilesSettings, FilesSource


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "private.log").write_text("private")
    return tmp_path / "outside"


@pytest.fixture
def host(tmp_path):
    folder = tmp_path / "root" / "edge-01"
    folder.mkdir(parents=True)
    (folder / "job.log").write_text("one two")
    return folder


def source_at(root):
    return FilesSource(FilesSettings(type="files", root=root))


async def listing_of(source, name="edge-01"):
    async with source.open(LogQuery(target=Target(name=name), window=Window())) as listing:
        return listing


async def test_each_log_is_listed_once_and_other_files_are_not(host):
    (host / "latest.log").symlink_to("job.log")
    (host / "loop.log").symlink_to("loop.log")
    (host / "app.jar").touch()
    os.mkfifo(host / "pipe")
    (file,) = (await listing_of(source_at(host.parent), "EDGE-01.example.com")).files
    assert (file.path, await file.read(4, 3)) == ("job.log", b"two")


async def test_new_hosts_appear_and_hidden_folders_do_not(host):
    source = source_at(host.parent)
    for name in ("pg-01", ".snapshot"):
        (host.parent / name).mkdir()
    assert await source.known_hosts() == ["edge-01", "pg-01"]


@pytest.mark.parametrize("name", ["..", ".", "", "../outside", "edge-01/../../outside", "linked-01"])
async def test_no_host_name_leads_out_of_the_root(host, outside, name):
    (host.parent / "linked-01").symlink_to(outside)
    with pytest.raises(UpstreamError):
        await listing_of(source_at(host.parent), name)


async def test_links_that_lead_out_are_reported_and_not_followed(host, outside):
    (host / "folder").symlink_to(outside)
    (host / "file.log").symlink_to(outside / "private.log")
    listing = await listing_of(source_at(host.parent))
    assert [file.path for file in listing.files] == ["job.log"]
    assert listing.left_out == "file.log links outside the folder; folder links outside the folder"


async def test_a_file_replaced_by_a_link_after_the_listing_is_not_read(host, outside):
    (file,) = (await listing_of(source_at(host.parent))).files
    (host / "job.log").unlink()
    (host / "job.log").symlink_to(outside / "private.log")
    with pytest.raises(UpstreamError, match="links outside"):
        await file.read(0, 100)


async def test_the_root_itself_may_be_a_link(host, tmp_path):
    (tmp_path / "mount").symlink_to(host.parent)
    (file,) = (await listing_of(source_at(tmp_path / "mount"))).files
    assert await file.read(0, 3) == b"one"
