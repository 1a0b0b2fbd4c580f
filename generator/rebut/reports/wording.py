"""What every format says in the same words."""

from datetime import datetime
from itertools import takewhile

from rebut_referee.core.data import Json
from rebut_referee.core.summary import fate_of, run_notes, staleness, target_notes
from rebut_referee.text import counted

_DETAIL_LABELS = {"falsifier": "Test"}


def standing(result: Json) -> str:
    if result["status"] != "complete":
        return "Not a pass"
    return "Clear" if result["clear"] else "Needs attention"


def verdict(result: Json) -> tuple[str, str]:
    """The outcome, or the status of a run that has none, and what it means."""
    word, _, meaning = result["headline"].partition(": ")
    return word, meaning


def subject(result: Json) -> str:
    return f"{result['protocol']} of {result['target']['label']}"


def open_and_settled(result: Json) -> tuple[list[Json], list[Json]]:
    findings = result["findings"]
    return [each for each in findings if each["open"]], [each for each in findings if not each["open"]]


def remarks_and_sections(result: Json) -> tuple[list[Json], list[Json]]:
    """What a protocol says before its first heading goes with the verdict."""
    remarks = list(takewhile(lambda section: not section["heading"], result["sections"]))
    return remarks, result["sections"][len(remarks) :]


def marks(finding: Json) -> list[str]:
    memory = (finding["memory"] or "").replace("-", " ")
    return list(dict.fromkeys(filter(None, [finding["severity"], finding["disposition"], memory])))


def facts(finding: Json) -> list[tuple[str, str]]:
    """What a finding claims, label by label."""
    details = [
        (_DETAIL_LABELS.get(name, name.replace("_", " ").capitalize()), text)
        for name, text in finding["details"].items()
    ]
    return [(label, text) for label, text in [("Failure", finding["failure"]), *details] if text]


def ending(finding: Json) -> str:
    if finding["dismissed"]:
        return f"Dismissed: {finding['dismissed']}"
    return f"Patched at {finding['patched_at']}." if finding["patched_at"] else ""


def act(answer: Json) -> str:
    """What a seat did about a finding."""
    return str(answer["verdict"] or answer["step"])


def edit_note(edit: Json) -> str:
    return fate_of(edit, "`rebut apply`")


def notes(result: Json) -> list[str]:
    return [*target_notes(result["target"]), *run_notes(result)]


def circumstances(result: Json) -> list[str]:
    """What a reader should know along with the verdict."""
    # Of a run that stopped before it found anything, "0 still open" would read as "all fixed".
    comparable = result["previous"] and (result["findings"] or result["status"] == "complete")
    return [*staleness(result["target"]), *([_comparison(result)] if comparable else [])]


def _comparison(result: Json) -> str:
    memories = [finding["memory"] for finding in result["findings"]]
    gone = f", {len(result['gone'])} gone" if result["status"] == "complete" else ""
    return (
        f"Since run {result['previous']}: {memories.count('new')} new, {memories.count('still-open')} still open{gone}."
    )


def spending(seats: list[Json]) -> list[str]:
    """Calls, then tokens and dollars where the host told them."""
    tokens, cost = (sum(seat[name] or 0 for seat in seats) for name in ("tokens", "cost"))
    calls = counted(sum(seat["calls"] for seat in seats), "call")
    return [calls, *([f"{tokens:,} tokens"] if tokens else []), *([f"${cost:.2f}"] if cost else [])]


def totals(result: Json) -> list[str]:
    if not result["ended"]:
        return spending(result["seats"])
    return [*spending(result["seats"]), duration((moment(result["ended"]) - moment(result["started"])).total_seconds())]


def moment(timestamp: str) -> datetime:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S%z")


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
