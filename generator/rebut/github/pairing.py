"""Which posted finding each of a result's findings is. Ids say nothing, since each run numbers afresh."""

from rebut.github.cargo import Carried, carried
from rebut.github.earlier import Posted
from rebut_referee.core.levels import is_graver
from rebut_referee.core.pages import squeezed
from rebut_referee.core.records import Finding

_NEAR_LINES = 10


def pair(findings: list[Finding], earlier: list[Posted]) -> dict[str, Posted]:
    """By the finding's id. No posted finding is given twice, and the surest pairs are made first."""
    pairs: dict[str, Posted] = {}
    free = list(earlier)
    for is_same in (_unchanged, _moved, _reworded):
        for finding in findings:
            posted = next((each for each in free if is_same(finding, each)), None)
            if posted and finding["id"] not in pairs:
                pairs[finding["id"]] = posted
                free.remove(posted)
    # A posted finding that was merged into a new one hands its place over, so that the point is not made twice.
    for finding in findings:
        twin = finding["merged_into"]
        if twin and twin not in pairs and finding["id"] in pairs:
            pairs[twin] = pairs.pop(finding["id"])
    return pairs


def _unchanged(finding: Finding, posted: Posted) -> bool:
    return _moved(finding, posted) and carried(finding)["evidence"][:1] == posted.finding["evidence"][:1]


def _moved(finding: Finding, posted: Posted) -> bool:
    now = carried(finding)
    titles = [now["title"], *(ruling["was"]["title"] for ruling in finding["history"] if ruling["was"])]
    return posted.finding["title"] in titles and _first_words(now) == _first_words(posted.finding)


def _reworded(finding: Finding, posted: Posted) -> bool:
    """The same words at the same place. It may be another point, so it can neither close nor soften the first."""
    if not (finding["open"] and finding["evidence"] and posted.finding["evidence"]):
        return False
    if posted.finding["open"] and is_graver(posted.finding["level"], finding["level"]):
        return False
    now, then = finding["evidence"][0], posted.finding["evidence"][0]
    if "path" not in now or now["path"] != then.get("path"):
        return False
    shorter, longer = sorted([squeezed(now["quote"]), squeezed(then["quote"])], key=len)
    lines = [then["line"]]
    if posted.thread and posted.thread.lines:
        lines += posted.thread.lines
    return shorter in longer and any(abs(line - now["line"]) <= _NEAR_LINES for line in lines)


def _first_words(finding: Carried) -> list[tuple[str | None, str]]:
    return [(quote.get("path"), squeezed(quote["quote"])) for quote in finding["evidence"][:1]]
