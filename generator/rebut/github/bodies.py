"""The text of a review: a comment for each finding on a line, and the summary."""

from rebut.github.cargo import Carried, Shown, carried, packed
from rebut.github.diff import Suggestion
from rebut.reports import as_markdown, gfm
from rebut.reports.wording import Entry
from rebut_referee.core.records import Finding, Patch, Reason, Result
from rebut_referee.text import counted

_CARGO_ROOM = 35_000


def line_comment(entry: Entry, suggestion: Suggestion | None) -> str:
    finding = entry.finding
    if finding["open"] and finding["level"] != "minor" and not finding["merged_into"]:
        # GitHub shows the lines of the first quote above the comment.
        parts = as_markdown.paragraphs(entry, skipped_quotes=1)
    else:
        parts = [as_markdown.in_a_line(entry)]
    if suggestion:
        parts.append(gfm.block(suggestion.text, "suggestion"))
    elif patch := patch_of(finding):
        parts.append(as_markdown.patch_block(patch))
    mark = packed([carried(finding)])
    return "\n\n".join([mark, *filter(None, as_markdown.fitted(parts, as_markdown.ROOM - len(mark)))])


def patch_of(finding: Finding) -> Patch | None:
    """One that failed its check is not offered."""
    if not finding["open"] or finding["merged_into"]:
        return None
    if finding["patch"] and finding["patch_holds"] is not False:
        return finding["patch"]
    return finding["suggestion"]


def summary(result: Result, on_lines: set[str], lineless: list[Carried], before: Shown | None) -> str:
    """`lineless` are the open findings that no comment on a line carries. `before` is the run that it replaces."""
    kept = sorted(lineless, key=lambda finding: finding["level"] == "minor")
    while len(packed(kept)) > _CARGO_ROOM:
        kept = kept[: len(kept) * 9 // 10]
    if lost := len(lineless) - len(kept):
        note = f"This summary has no room to carry {counted(lost, 'finding')} to the next review."
        result = {**result, "notes": [note, *result["notes"]]}
    run: Shown = {
        "run": result["run"],
        "protocol": result["protocol"],
        "started": result["started"],
        "head": result["target"]["head"],
    }
    if before and result["status"] != "complete":
        # A run that was cut short has not seen the findings stand at its head, so a retry may still rule them fixed.
        run["head"] = before["head"]
    mark = packed(kept, run)
    return f"{mark}\n\n{as_markdown.within(result, as_markdown.ROOM - len(mark), on_lines)}".rstrip()


def as_it_stands(result: Result, head: str, unruled: list[Carried]) -> Result:
    """The result, with whatever keeps it from speaking for the pull request as it is now."""
    shown, target = result.copy(), result["target"]
    reasons: list[Reason] = []
    if target["head"] and target["head"] != head:
        text = f"This reviews {target['head'][:10]}, and the pull request is at {head[:10]}."
        reasons.append({"kind": "stale", "text": text})
    elif target["dirty"]:
        reasons.append({"kind": "stale", "text": "This reviews changes that are not in the pull request."})
    if serious := sum(finding["level"] != "minor" for finding in unruled):
        text = f"This run did not rule on {counted(serious, 'serious finding')} of earlier reviews."
        reasons.append({"kind": "finding", "text": text})
    if reasons and result["clear"]:
        shown["clear"], shown["verdict"], shown["meaning"] = False, "not clear", reasons[0]["text"]
    shown["reasons"] = [*result["reasons"], *reasons]
    if unruled:
        titles = [f"{finding['title']} ({finding['severity']})" for finding in unruled]
        shown["sections"] = [*result["sections"], {"heading": "Still open from earlier reviews", "items": titles}]
    return shown
