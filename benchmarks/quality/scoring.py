"""Count what each reviewer earned from the judge, and lay it out in Markdown. No table says what a defect is."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchmarks.quality.judging import HOLDS, NO_CLAIM, Judgement
from benchmarks.quality.loading import HALVES, Case
from benchmarks.quality.reviews import BASELINE, Review

_FIRST = 3
_SMALL_CHANGE = 500


class Score(NamedTuple):
    case: Case
    reviewer: str
    review: Review
    changed_lines: int | None
    known_ranks: list[int]
    """For each known defect that it found, the place of the first finding to describe it, from 1."""
    defects: int
    serious_defects: int
    findings: int
    holding: int
    shown_serious: int
    rightly_serious: int


def score(case: Case, reviewer: str, review: Review, judgement: Judgement) -> Score:
    defects = {defect["id"]: defect for defect in judgement["defects"]}
    serious = {name for name, defect in defects.items() if defect["serious"]}
    graded = zip(review.findings, judgement["grades"][reviewer], strict=True)
    claims = [(finding, grade) for finding, grade in graded if grade["verdict"] != NO_CLAIM]
    found: set[str] = set()
    known_ranks: dict[int, int] = {}
    holding = rightly_serious = 0
    for rank, (finding, grade) in enumerate(claims, start=1):
        if grade["verdict"] != HOLDS:
            continue
        holding += 1
        found.update(grade["defects"])
        if finding.shown_serious and serious.intersection(grade["defects"]):
            rightly_serious += 1
        for name in grade["defects"]:
            if known := defects[name]["known"]:
                known_ranks.setdefault(known, rank)
    return Score(
        case,
        reviewer,
        review,
        judgement["changed_lines"],
        known_ranks=list(known_ranks.values()),
        defects=len(found),
        serious_defects=len(found & serious),
        findings=len(claims),
        holding=holding,
        shown_serious=sum(finding.shown_serious for finding in review.findings),
        rightly_serious=rightly_serious,
    )


def tables(scores: list[Score]) -> Iterator[str]:
    for half in HALVES:
        in_half = [each for each in scores if each.case.half == half]
        changes = [each for each in in_half if not each.case.document]
        documents = [each for each in in_half if each.case.document]
        for kind, group in (("changes", changes), ("documents", documents)):
            if group:
                reviewers = sorted({each.reviewer for each in group}, key=lambda name: (name != BASELINE, name))
                yield _table(f"{half}: {kind}", [_totals(reviewer, group) for reviewer in reviewers])
        if in_half:
            yield _table(f"{half}: each case", [_one_case(each) for each in in_half])


def _totals(reviewer: str, group: list[Score]) -> dict[str, object]:
    own = [each for each in group if each.reviewer == reviewer]
    known = sum(len(each.case.defects) for each in own)
    ranks = [rank for each in own for rank in each.known_ranks]
    sizes = [size for each in own for size in each.review.brief_sizes]
    small = [each for each in own if each.changed_lines is not None and each.changed_lines <= _SMALL_CHANGE]
    return {
        "reviewer": reviewer,
        "cases": len(own),
        "known bugs found": _share([len(ranks)], [known]),
        "in the first three": _share((rank <= _FIRST for rank in ranks), [known]),
        "real defects": sum(each.defects for each in own),
        "times the baseline": _beside_baseline(own, group),
        "serious defects": sum(each.serious_defects for each in own),
        "findings that hold": _share((each.holding for each in own), (each.findings for each in own)),
        "shown as serious, and so": _share(
            (each.rightly_serious for each in own), (each.shown_serious for each in own)
        ),
        "calls": sum(each.review.calls for each in own),
        f"most calls up to {_SMALL_CHANGE} lines": max((each.review.calls for each in small), default="-"),
        "briefs, kB": _kilobytes(sum(sizes)),
        "largest brief, kB": _kilobytes(max(sizes, default=0)),
        "incomplete": sum(not each.review.complete for each in own),
    }


def _one_case(earned: Score) -> dict[str, object]:
    return {
        "case": earned.case.name,
        "changed lines": earned.changed_lines or "-",
        "reviewer": earned.reviewer,
        "rank of known bugs": ", ".join(map(str, earned.known_ranks)) or "-",
        "real defects": earned.defects,
        "findings that hold": _share([earned.holding], [earned.findings]),
        "calls": earned.review.calls,
        "briefs, kB": _kilobytes(sum(earned.review.brief_sizes)),
    }


def _beside_baseline(own: list[Score], group: list[Score]) -> str:
    """Over the cases that both reviewed."""
    baseline = {each.case.name: each.defects for each in group if each.reviewer == BASELINE}
    shared = [each for each in own if each.case.name in baseline]
    theirs = sum(baseline[each.case.name] for each in shared)
    return f"{sum(each.defects for each in shared) / theirs:.2f}" if theirs else "-"


def _share(parts: Iterable[int], wholes: Iterable[int]) -> str:
    part, whole = sum(parts), sum(wholes)
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"


def _kilobytes(size: int) -> str:
    return f"{size / 1000:,.0f}"


def _table(title: str, rows: list[dict[str, object]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([str(cell) for cell in row.values()] for row in rows)]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""])
