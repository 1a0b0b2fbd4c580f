"""The parts of a settings file that rebut depends on."""

from collections.abc import Iterator

from rebut.sources.diagnostics import Diagnostic, closest, quoted
from rebut.sources.documents import Document
from rebut.sources.schema_check import check

TEAMS_FLAG = "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"


def check_settings(document: Document) -> list[Diagnostic]:
    return check(document, "settings") or sorted(_misplaced_teams_flag(document))


def _misplaced_teams_flag(document: Document) -> Iterator[Diagnostic]:
    if TEAMS_FLAG in document.data:
        yield Diagnostic(document.place((TEAMS_FLAG,), key=True), "the teams flag does nothing here", 'put it in "env"')
    for name in document.data.get("env", {}):
        if name != TEAMS_FLAG and closest(name, [TEAMS_FLAG], likeness=0.96):
            place = document.place(("env", name), key=True)
            yield Diagnostic(place, "the teams flag is misspelt", f"did you mean {quoted(TEAMS_FLAG)}?")
