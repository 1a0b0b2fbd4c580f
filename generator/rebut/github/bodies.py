"""The text of a review: a comment for each finding on a line, and the summary."""

from rebut.github.cargo import Carried, Shown, carried, packed
from rebut.github.diff import Suggestion
from rebut.reports import as_markdown, gfm
from rebut_referee.core.data import Json

# GitHub takes 65,536 characters.
_ROOM = 65_000
_CARGO_ROOM = 35_000


def line_comment(finding: Json, suggestion: Suggestion | None) -> str:
    """Its first quote is left out, since GitHub shows those lines above it."""
    mark = packed([carried(finding)])
    if not finding["open"]:
        return f"{mark}\n{as_markdown.in_a_line(finding)}"
    parts = as_markdown.paragraphs(finding, skipped_quotes=1)
    patch = patch_of(finding)
    if suggestion:
        parts.append(gfm.block(suggestion.text, "suggestion"))
    elif patch:
        parts.append(as_markdown.patch_block(patch))
    return "\n\n".join([mark, *filter(None, as_markdown.fitted(parts, _ROOM - len(mark)))])


def patch_of(finding: Json) -> Json | None:
    patches: list[Json] = [answer["patch"] for answer in finding["history"] if answer["patch"]]
    return patches[-1] if patches else None


def summary(result: Json, on_lines: set[str], findings: list[Carried]) -> str:
    """`findings` are those that no comment on a line carries."""
    run: Shown = {
        "run": result["run"],
        "protocol": result["protocol"],
        "started": result["started"],
        "head": result["target"]["head"],
    }
    mark = packed(findings, run)
    return f"{mark}\n\n{as_markdown.within(result, as_markdown.ROOM - len(mark), on_lines)}".rstrip()


def what_fits(findings: list[Carried]) -> list[Carried]:
    """As many as a summary can carry, the serious ones first."""
    kept = sorted(findings, key=lambda finding: finding["level"] == "minor")
    while len(packed(kept)) > _CARGO_ROOM:
        kept = kept[: len(kept) * 9 // 10]
    return kept
