"""Where runbooks come from: the settings, files as people save them, and knowledge articles."""

import asyncio
from pathlib import Path

import pytest
from pydantic import ValidationError

from agents.models import LogHints
from agents.ports import UpstreamError
from connectors.runbooks import articles, embeddings
from connectors.runbooks.library import RunbookLibrary
from connectors.runbooks.settings import RunbookSettings

ZEBRA = "# Zebra café\r\n\r\nFeed the zebra.\r\n"
ARTICLE = {"number": "KB001", "title": "Zebra care", "text": "Feed it.", "url": "https://kb.example/1", "updated": "1"}


@pytest.fixture
def library(tmp_path):
    return RunbookLibrary(RunbookSettings(folder=tmp_path))


async def titles(library, words="zebra"):
    return [match.title for match in await library.search(words)]


@pytest.mark.parametrize(
    ("given", "field", "expected"),
    [
        ("books", "folder", Path("/etc/aria/books")),
        ({"knowledge_bases": "all"}, "knowledge_bases", "all"),
        ({"knowledge_bases": "Data"}, "knowledge_bases", ("Data",)),
        ({"embeddings": "false"}, "embeddings", False),
        ({"embeddings": "model"}, "embeddings", Path("/etc/aria/model")),
    ],
)
def test_settings_take_short_forms(given, field, expected):
    assert getattr(RunbookSettings.model_validate(given, context={"folder": Path("/etc/aria")}), field) == expected


def test_an_unknown_setting_is_refused():
    with pytest.raises(ValidationError, match="fodler"):
        RunbookSettings.model_validate({"fodler": "books"})


def test_a_missing_folder_extra_or_model_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"no folder .*absent"):
        RunbookLibrary(RunbookSettings(folder=tmp_path / "absent"))
    monkeypatch.setattr(embeddings, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"\[embeddings\]"):
        RunbookLibrary(RunbookSettings(embeddings=True))
    monkeypatch.setattr(embeddings, "find_spec", lambda name: name)
    with pytest.raises(ValueError, match=r"tokenizer\.json"):
        RunbookLibrary(RunbookSettings(embeddings=tmp_path))


async def test_a_broken_model_leaves_full_text_search(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(embeddings, "find_spec", lambda name: name)
    for name in ("model.onnx", "tokenizer.json", "a.md"):
        (tmp_path / name).write_text("# Zebra")
    assert await titles(RunbookLibrary(RunbookSettings(folder=tmp_path, embeddings=tmp_path))) == ["Zebra"]
    assert "embeddings_unavailable" in caplog.messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
async def test_a_nested_file_is_read_in_any_encoding(library, tmp_path, encoding):
    (tmp_path / "Team A").mkdir()
    (tmp_path / "Team A" / "CARE.MD").write_bytes(ZEBRA.encode(encoding))
    (match,) = await library.search("zebra")
    assert (match.title, match.path, match.section) == ("Zebra café", "Team A/CARE.MD", "Feed the zebra.")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: Stripes, lost\n---\n# Other\nA zebra.", "Stripes, lost"),
        ("---\ntitle: Stripes: lost\n---\nA zebra.", "Stripes: lost"),
        ("Stripes\n=======\nA zebra.", "Stripes"),
        ("=======\nStripes\n=======\nA zebra.", "Stripes"),
        ("<!-- exported -->\n[[_TOC_]]\n# Stripes\nA zebra.", "Stripes"),
        ("<!--\n# Licensed to you\nunder terms\n-->\n## Stripes\nA zebra.", "Stripes"),
        ('# Stripes \\(lost\\)<a name="stripes"></a>\nA zebra.', "Stripes (lost)"),
        ("# [**Stripes**](a.md) `x_y` {#stripes}\nA zebra.", "Stripes x_y"),
        ("#Stripes\nA zebra.", "Stripes"),
        ("Stripes\n~~~~~~~\nA zebra.", "Stripes"),
        ("```\n# as root\n```\nA zebra.", "animal care"),
        ("STRIPES\n\nA zebra.", "STRIPES"),
        ("## Symptoms\nA zebra.\n## Fix\nFeed it.", "animal care"),
        ("Feed the zebra, then wait.", "animal care"),
    ],
)
async def test_the_title_comes_from_front_matter_the_top_or_the_file_name(library, tmp_path, text, title):
    (tmp_path / "animal_care.txt").write_text(text)
    assert await titles(library) == [title]


async def test_added_changed_and_removed_files_are_noticed(library, tmp_path):
    assert await titles(library) == []
    for title in ("Zebra", "Zebra, revised"):
        (tmp_path / "a.md").write_text(f"# {title}")
        assert await titles(library) == [title]
    (tmp_path / "a.md").unlink()
    assert await titles(library) == []


async def test_a_bad_file_is_logged_once_and_costs_no_other(tmp_path, caplog):
    (folder := tmp_path / "books").mkdir()
    (tmp_path / "private.md").write_text("# Zebra secrets")
    (folder / "link.md").symlink_to(tmp_path / "private.md")
    (folder / "binary.md").write_bytes(b"zebra" + bytes(range(256)))
    (folder / "huge.md").write_text("zebra " * 200_000)
    (folder / ".draft.md").write_text("# Zebra draft")
    (folder / "good.md").write_text("# Zebra")
    library = RunbookLibrary(RunbookSettings(folder=folder))
    assert await titles(library) == await titles(library) == ["Zebra"]
    skipped = [Path(record.fields["path"]).name for record in caplog.records if record.message == "runbook_skipped"]
    assert skipped == ["binary.md", "huge.md", "link.md"]


async def test_log_hints_come_from_the_runbooks_of_the_named_services(library, tmp_path):
    (tmp_path / "a.md").write_text(
        "---\nservices: [Orders, billing]\nlog_paths:\n\t- /var/log/o/*.log\nkeywords: late, 503\n---"
    )
    (tmp_path / "b.md").write_text("---\nservice: orders\nlog_paths: /opt/{a,b}.log\nkeywords: [late]\n---\n")
    (tmp_path / "c.md").write_text("---\nservice: stock\nlog_paths: /opt/stock.log\n---\n")
    expected = LogHints(paths=("/var/log/o/*.log", "/opt/{a,b}.log"), keywords=("late", "503"))
    assert await library.log_hints(["ORDERS"]) == expected
    assert await library.log_hints(["order"]) == LogHints()


async def test_articles_are_fetched_once_for_many_searches():
    calls = []

    async def fetch():
        calls.append(1)
        return [ARTICLE]

    library = RunbookLibrary(RunbookSettings(), fetch)
    (first,), (second,) = await asyncio.gather(library.search("zebra"), library.search("zebra"))
    assert await library.search("zebra") == [first] == [second]
    assert (first.path, first.url, len(calls)) == ("KB001", "https://kb.example/1", 1)


async def test_articles_follow_changes_and_outlast_a_failure(monkeypatch):
    monkeypatch.setattr(articles, "REFRESH_SECONDS", 0)
    replies = [[ARTICLE], UpstreamError("timeout", "No answer."), [{**ARTICLE, "title": "Zebra", "updated": "2"}], []]

    async def fetch():
        if isinstance(reply := replies.pop(0), Exception):
            raise reply
        return reply

    library = RunbookLibrary(RunbookSettings(), fetch)
    assert [await titles(library) for _ in range(4)] == [["Zebra care"], ["Zebra care"], ["Zebra"], []]


async def test_a_slow_fetch_holds_up_no_search_and_serves_a_later_one(monkeypatch):
    answered = asyncio.Event()

    async def fetch():
        await answered.wait()
        return [ARTICLE]

    library = RunbookLibrary(RunbookSettings(), fetch)
    with monkeypatch.context() as patch:
        patch.setattr(articles, "WAIT_SECONDS", 0)
        assert await titles(library) == []
    answered.set()
    assert await titles(library) == ["Zebra care"]
