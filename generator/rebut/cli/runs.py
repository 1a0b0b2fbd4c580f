import json
import os

import click

from rebut.projects import current_project, read_result
from rebut.reports.as_text import aligned
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.store.folders import run_folders
from rebut_referee.text import one_line

_COPIED = ("run", "protocol", "status", "outcome", "verdict", "clear", "headline", "started")


@click.command("runs")
@click.option(
    "--format",
    "form",
    type=click.Choice(("text", "json")),
    default="text",
    show_default=True,
    help="How to print them.",
)
def command(form: str) -> None:
    """List this project's runs, the newest first."""
    project = current_project()
    runs = [_entry(folder) for folder in run_folders(project)]
    if form == "json":
        click.echo(json.dumps(runs, indent=2))
    elif runs:
        click.echo(
            "\n".join(aligned([["RUN", "PROTOCOL", "RESULT", "CLEAR", "OPEN", "TARGET"], *map(_row, runs)])).encode()
        )
    else:
        click.echo(
            f"No runs in {one_line(project)} yet. Type /rebut in Claude Code, or see `rebut run --help`.".encode()
        )


def _entry(folder: str) -> Json:
    try:
        result = read_result(folder)
    except (RefusalError, OSError) as error:
        why = error.message if isinstance(error, RefusalError) else error.strerror
        unknown = dict.fromkeys((*_COPIED, "target", "open"))
        return unknown | {"run": os.path.basename(folder), "status": "unreadable", "clear": False, "headline": why}
    still_open = [finding for finding in result["findings"] if finding["open"] and not finding["merged_into"]]
    copied = {name: value for name, value in result.items() if name in _COPIED}
    return copied | {"target": result["target"]["label"], "open": len(still_open)}


def _row(run: Json) -> list[str]:
    if run["status"] == "unreadable":
        return [run["run"], "-", "unreadable", "no", "-", f"({run['headline']})"]
    clear = "yes" if run["clear"] else "no"
    return [run["run"], run["protocol"], run["verdict"], clear, str(run["open"]), one_line(run["target"], 60)]
