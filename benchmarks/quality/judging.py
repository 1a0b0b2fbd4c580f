"""One blind call for each case: a model grades all reviewers' findings, pooled, without their authors or severities."""

import hashlib
import json
import random
import re
from pathlib import Path
from typing import NamedTuple, TypedDict

import click
import jsonschema_rs

from benchmarks.quality.loading import Case
from benchmarks.quality.projects import changed_lines, check_untouched, target_text
from benchmarks.quality.reviewing import sole_use
from benchmarks.quality.reviews import Review, reviews_in, store
from benchmarks.quality.seats import Seats
from rebut_referee.core.exhibits import exhibit

JUDGE = "judge"
HOLDS, WRONG, NO_CLAIM = "holds", "wrong", "no-claim"
_JUDGEMENT = "judgement.json"


class Defect(TypedDict):
    id: str
    about: str
    serious: bool
    known: int | None


class Grade(TypedDict):
    id: int
    verdict: str
    defects: list[str]


class Judgement(TypedDict):
    version: int
    digest: str
    """Of all that was judged. A judgement of anything else is out of date."""
    changed_lines: int | None
    defects: list[Defect]
    grades: dict[str, list[Grade]]
    """For each reviewer, in the order of its findings."""


class _Entry(NamedTuple):
    reviewer: str
    rank: int
    text: str


def judge(case: Case, project: Path, case_folder: Path, seats: Seats) -> str:
    if not (reviews := reviews_in(case_folder)):
        return "no reviews to judge"
    folder = case_folder / JUDGE
    with sole_use(folder):
        if load_judgement(case, case_folder, reviews):
            return "already judged"
        check_untouched(project)
        digest = _digest(case, reviews)
        pool = _pool(reviews)
        random.Random(digest).shuffle(pool)
        defects: list[Defect] = []
        graded: dict[_Entry, Grade] = {}
        if pool:
            reply = seats.ask(_brief(case, project, pool), project, folder)
            store(folder / "reply.txt", reply)
            defects, grades = _read(reply, len(pool), len(case.defects))
            graded = dict(zip(pool, grades, strict=True))
        judgement = Judgement(
            version=1,
            digest=digest,
            changed_lines=None if case.document else changed_lines(project),
            defects=defects,
            grades={name: [graded[entry] for entry in sorted(pool) if entry.reviewer == name] for name in reviews},
        )
        store(folder / _JUDGEMENT, json.dumps(judgement, indent=1))
        return "judged"


def load_judgement(case: Case, case_folder: Path, reviews: dict[str, Review]) -> Judgement | None:
    file = case_folder / JUDGE / _JUDGEMENT
    if not file.is_file():
        return None
    judgement: Judgement = json.loads(file.read_bytes())
    return judgement if judgement["digest"] == _digest(case, reviews) else None


def _pool(reviews: dict[str, Review]) -> list[_Entry]:
    return [
        _Entry(reviewer, rank, " ".join(finding.text.split()))
        for reviewer, review in reviews.items()
        for rank, finding in enumerate(review.findings)
    ]


def _digest(case: Case, reviews: dict[str, Review]) -> str:
    return hashlib.sha256(json.dumps([case.defects, list(reviews), _pool(reviews)]).encode()).hexdigest()


def _brief(case: Case, project: Path, pool: list[_Entry]) -> str:
    form = Path(__file__).with_name("judge.md").read_text(encoding="utf-8")
    return form.format(
        subject=f"the document {case.document}" if case.document else "a change, the project's last commit",
        known=exhibit("Known defects", _numbered(case.defects)),
        findings=exhibit("Findings", _numbered([entry.text for entry in pool])),
        target=exhibit("Target", target_text(case, project)),
    )


def _numbered(texts: list[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, start=1)) or "None."


def _read(reply: str, pooled: int, known: int) -> tuple[list[Defect], list[Grade]]:
    start = re.search(r'\{\s*"(?:defects|findings)"', reply)
    try:
        answer, _ = json.JSONDecoder().raw_decode(reply, start.start() if start else 0)
        jsonschema_rs.validate(_form(known), answer)
    except ValueError as error:
        raise click.ClickException(f"the judge's reply is not in the form: {str(error).splitlines()[0]}") from None
    defects: list[Defect] = answer["defects"]
    grades: list[Grade] = sorted(answer["findings"], key=lambda grade: grade["id"])
    names = {defect["id"] for defect in defects}
    if len(names) < len(defects):
        raise click.ClickException("the judge gave two defects one id")
    if [grade["id"] for grade in grades] != list(range(1, pooled + 1)):
        raise click.ClickException(f"the judge did not grade each of the {pooled} findings once")
    for grade in grades:
        if grade["verdict"] == HOLDS and not (grade["defects"] and names.issuperset(grade["defects"])):
            raise click.ClickException(f"the judge upheld finding {grade['id']} without a defect from its list")
    return defects, grades


def _form(known: int) -> dict[str, object]:
    def record(**fields: object) -> dict[str, object]:
        return {"type": "object", "properties": fields, "required": list(fields)}

    def list_of(item: object) -> object:
        return {"type": "array", "items": item}

    text = {"type": "string"}
    defect = record(id=text, about=text, serious={"type": "boolean"}, known={"enum": [None, *range(1, known + 1)]})
    grade = record(id={"type": "integer"}, verdict={"enum": [HOLDS, WRONG, NO_CLAIM]}, defects=list_of(text))
    return record(defects=list_of(defect), findings=list_of(grade))
