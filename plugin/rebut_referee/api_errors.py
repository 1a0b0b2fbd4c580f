"""Name the cause of a model API's error, whichever program met it."""

from __future__ import annotations

import re

from rebut_referee.text import one_line

_CAUSES = {
    401: "not logged in",
    402: "out of credit",
    403: "access refused",
    404: "no such model",
    429: "rate limited",
    503: "overloaded",
    529: "overloaded",
}


class ApiError(Exception):
    """`model` is the one that was asked for, if the host's own may stand in for it."""

    def __init__(self, status: int | None, message: str, model: str | None) -> None:
        super().__init__(api_failure(status, message))
        self.status = status
        self.model = model


def status_in(message: str) -> int | None:
    """The HTTP status that a program's account of an error names."""
    found = re.search(r"(?:HTTP|[Ss]tatus:?|API Error:|rejected) \(?([45]\d\d)\b", message)
    return int(found[1]) if found else None


def api_failure(status: int | None, message: str) -> str:
    """The cause in our words where we know it, then the program's own."""
    said = one_line(message, 200) or "it failed"
    if status in _CAUSES:
        return f"{_CAUSES[status]}, HTTP {status}: {said}"
    return said
