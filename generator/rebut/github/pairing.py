"""Which posted finding each of a result's findings is. Ids say nothing, since each run numbers afresh."""

from collections.abc import Callable

from rebut.github.cargo import carried
from rebut.github.earlier import Entry
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import squeezed

_NEAR_LINES = 10


def pair(findings: list[Json], entries: list[Entry]) -> dict[str, Entry]:
    """By the finding's id. No entry is given twice, and the surest pairs are made first."""
    pairs: dict[str, Entry] = {}
    free = list(entries)
    tests: tuple[Callable[[Json, Entry], bool], ...] = (_unchanged, _moved, _reworded)
    for is_same in tests:
        for finding in findings:
            entry = next((entry for entry in free if is_same(finding, entry)), None)
            if entry and finding["id"] not in pairs:
                pairs[finding["id"]] = entry
                free.remove(entry)
    return pairs


def _unchanged(finding: Json, entry: Entry) -> bool:
    return _moved(finding, entry) and carried(finding)["evidence"][:1] == entry.finding["evidence"][:1]


def _moved(finding: Json, entry: Entry) -> bool:
    now, then = carried(finding), entry.finding
    words = [[squeezed(quote["quote"]) for quote in each["evidence"][:1]] for each in (now, then)]
    paths = [[quote.get("path") for quote in each["evidence"][:1]] for each in (now, then)]
    return now["title"] == then["title"] and words[0] == words[1] and paths[0] == paths[1]


def _reworded(finding: Json, entry: Entry) -> bool:
    """The same words at the same place. It may be another point, so it can neither close nor soften the first."""
    if not (finding["open"] and finding["evidence"] and entry.finding["evidence"]):
        return False
    if entry.finding["open"] and finding["level"] == "minor" and entry.finding["level"] != "minor":
        return False
    now, then = finding["evidence"][0], entry.finding["evidence"][0]
    if "path" not in now or now["path"] != then.get("path"):
        return False
    shorter, longer = sorted([squeezed(now["quote"]), squeezed(then["quote"])], key=len)
    lines = [then["line"]]
    if entry.thread and entry.thread.lines:
        lines += entry.thread.lines
    return shorter in longer and any(abs(line - now["line"]) <= _NEAR_LINES for line in lines)
