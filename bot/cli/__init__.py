"""The `aria` command. Each command imports what it needs when it runs, which keeps the quick ones quick."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.common.errors import SetupError

app = typer.Typer(
    help="ARIA does the first fifteen minutes of a data-platform incident.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"aria {version('aria-incident-bot')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def init() -> None:
    """Write a starting conf.yaml. Never overwrites one."""
    from bot.cli.init import write_starting_config

    write_starting_config()


@app.command()
def doctor() -> None:
    """Check each setting, credential, scope and source, and say how to mend what fails. Posts and writes nothing."""
    from bot.cli.doctor import run_doctor

    raise typer.Exit(run_doctor())


@app.command()
def run() -> None:
    """Run the bot: Slack, the poller, the workers and the HTTP server."""
    from bot.cli.run import run_bot

    run_bot()


@app.command()
def triage(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="TARGET...", help="A log file, a folder, a bundle, a ticket number, or - for stdin."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line for each target.")] = False,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Use no model, even if there is a key.")] = False,
    since: Annotated[str | None, typer.Option(help="Start of the window: a time, or how far back, such as 2h.")] = None,
    until: Annotated[
        str | None, typer.Option(help="End of the window, such as '2026-03-01 04:00'. UTC by default.")
    ] = None,
    timezone: Annotated[str, typer.Option(help="The zone of a file's stamps when they name none.")] = "UTC",
) -> None:
    """Name the root cause. Posts and writes nothing."""
    from bot.cli.triage import Options, triage_targets, window_request

    raise typer.Exit(triage_targets(targets, Options(not no_llm, window_request(since, until), timezone), as_json))


@app.command("eval")
def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="SET", help="A folder of bundles with a labels.jsonl beside them.")],
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Use no model, even if there is a key.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")] = False,
) -> None:
    """Score ARIA on incidents whose cause you know."""
    from bot.cli.evaluate import evaluate_set

    evaluate_set(folder, not no_llm, as_json)


@app.command()
def learn(
    since: Annotated[str, typer.Option(help="How far back, such as 90d, or a date such as 2026-01-01.")] = "365d",
    limit: Annotated[int | None, typer.Option(min=1, help="Read at most this many, the last resolved first.")] = None,
) -> None:
    """Remember the incidents that ServiceNow has resolved. Safe to repeat, and to run beside the bot."""
    from bot.cli.learn import run_learn

    raise typer.Exit(run_learn(since, limit))


@app.command()
def demo(
    once: Annotated[bool, typer.Option("--once", help="Print a note and a fix being approved, and exit.")] = False,
    port: Annotated[int | None, typer.Option(help="The page's port. By default 8765, or a free one.")] = None,
) -> None:
    """Run the real bot against local stand-ins for Slack and ServiceNow. Needs no account."""
    from bot.cli.demo import run_demo

    run_demo(once, port)


@app.command()
def audit(
    since: Annotated[str | None, typer.Option(help="How far back, such as 30d, or a date such as 2026-01-01.")] = None,
    incident: Annotated[str | None, typer.Option(help="Only this ticket's entries.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV instead of JSON lines.")] = False,
) -> None:
    """Export every decision and action, and check that none was altered. Safe while the bot runs."""
    from bot.cli.audit import export_audit

    raise typer.Exit(export_audit(since, incident, as_csv))


db = typer.Typer(help="Back the database up, or move it to PostgreSQL.", no_args_is_help=True)
app.add_typer(db, name="db")


@db.command("backup")
def db_backup(path: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Write a snapshot of the SQLite database. Safe while the bot runs."""
    from bot.cli.db import back_up_database

    back_up_database(path)


@db.command("copy")
def db_copy() -> None:
    """Copy the SQLite database into the empty PostgreSQL one that ARIA_DATABASE_URL names. Stop the bot first."""
    from bot.cli.db import copy_database

    copy_database()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")  # A log can hold any character, and a console cannot.
    gc.set_threshold(50_000)  # Start-up makes many objects and little garbage.
    try:
        app()
    except SetupError as error:
        print(f"aria: {error}", file=sys.stderr)
        sys.exit(2)
