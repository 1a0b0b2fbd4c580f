"""What `rebut apply` and `rebut undo` share."""

from collections.abc import Callable

import click

from rebut.projects import current_project
from rebut_referee.core.result import result_without_diffs
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.text import one_line


def edit_and_report(run: str | None, edit: Callable[[Run], list[str]], verb: str) -> None:
    with Run(find_run(current_project(), run)) as opened:
        paths = one_line(", ".join(edit(opened)))
        headline = one_line(result_without_diffs(opened.flow)["headline"])
    click.echo(f"{verb} the edits to {paths}.\nThe result is now {headline}".encode())
