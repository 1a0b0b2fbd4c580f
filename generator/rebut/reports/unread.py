"""What stands in for a report when no file of the target can be read, so that there is no run."""

from html import escape

from rebut.reports import as_sarif, gfm
from rebut.reports.logs import inert, inert_html, inert_json
from rebut_referee.core.data import Json
from rebut_referee.core.result import RESULT_VERSION
from rebut_referee.project.skipping import NothingToReadError
from rebut_referee.text import one_line


def render(unread: NothingToReadError, form: str) -> str:
    headline = one_line(unread.headline)
    files = [one_line(f"{each['path']} ({each['why']})") for each in unread.left_out]
    if form == "json":
        return inert_json(_as_json(unread))
    if form == "sarif":
        return as_sarif.without_a_run([headline, *files], passed=unread.exit_status == 0)
    if form == "markdown":
        return inert(f"{gfm.text(headline)}:\n\n" + "".join(f"- {gfm.text(file)}\n" for file in files))
    if form == "html":
        listed = "".join(f"<li>{escape(file)}</li>" for file in files)
        head = '<!doctype html>\n<meta charset="utf-8">\n<title>Nothing was reviewed</title>'
        return inert_html(f"{head}\n<p>{escape(headline)}:</p>\n<ul>{listed}</ul>\n")
    return inert(f"{headline}:\n" + "".join(f"  {file}\n" for file in files))


def _as_json(unread: NothingToReadError) -> Json:
    """It has no `clear`, which speaks of a review."""
    is_amiss = unread.exit_status != 0
    return {
        "reasons": [{"kind": "unreviewed", "text": unread.headline}] if is_amiss else [],
        "version": RESULT_VERSION,
        "run": None,
        "status": "unreadable" if is_amiss else "skipped",
        "headline": unread.headline,
        "target": {"left_out": unread.left_out},
        "findings": [],
    }
