"""A stored review, in OUTPUT/CASE/REVIEWER: the baseline's reply or a protocol's result, and the briefs behind it."""

import json
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality.passages import passages
from benchmarks.quality.seats import brief_sizes

BASELINE = "baseline"
REPLY, RESULT = "reply.md", "result.json"


class Finding(NamedTuple):
    text: str
    shown_serious: bool


class Review(NamedTuple):
    findings: list[Finding]
    """In the order shown to the user."""
    complete: bool
    calls: int
    brief_sizes: list[int]


def reviews_in(case_folder: Path) -> dict[str, Review]:
    stored = {folder.name: load_review(folder) for folder in sorted(case_folder.glob("*/"))}
    return {reviewer: review for reviewer, review in stored.items() if review}


def load_review(folder: Path) -> Review | None:
    if (folder / REPLY).is_file():
        texts = passages((folder / REPLY).read_text(encoding="utf-8"))
        return Review([Finding(text, shown_serious=False) for text in texts], True, 1, brief_sizes(folder))
    if not (folder / RESULT).is_file():
        return None
    result = json.loads((folder / RESULT).read_bytes())
    findings = []
    for finding in result["findings"]:
        if finding.get("merged_into") or not finding["open"]:
            continue
        places = [f"{quote['path']}:{quote['line']}" for quote in finding["evidence"] if quote.get("line")]
        text = " ".join([finding["title"].rstrip(".") + ".", finding["failure"], *dict.fromkeys(places)])
        findings.append(Finding(text, shown_serious=finding["level"] != "minor"))
    return Review(findings, result["status"] == "complete", len(result["calls"]), brief_sizes(folder))


def store(file: Path, text: str) -> None:
    """Whole or not at all, since a file's presence means that its work is done."""
    draft = file.with_name(f"{file.name}.draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)
