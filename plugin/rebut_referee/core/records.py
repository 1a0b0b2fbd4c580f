"""Evidence, findings, edits and results. Their fields are public: schemas/result.schema.json describes each."""

from __future__ import annotations

from typing import Literal

from rebut_referee.core.data import Json, NotRequired, TypedDict
from rebut_referee.core.target import LeftOut

Level = Literal["blocker", "major", "minor"]
Status = Literal["running", "complete", "incomplete", "cancelled"]
EditState = Literal["planned", "applied", "kept", "undone"]
Proof = Literal["proved", "not-reproduced", "none"]
Ground = Literal["author", "judge", "quote", "deletion"]
"""What gives a ruling the right to settle a finding."""
Since = Literal["unchanged", "changed", "gone"]
"""What became of the target since a finding was last seen to stand. "gone": the words that it quotes were taken out."""


class Excerpt(TypedDict):
    first_line: int
    last_quoted: int
    lines: list[str]


class Spot(TypedDict):
    path: str
    line: int


class Evidence(TypedDict):
    """A quote from a file has a `path` and a `line`. One from elsewhere has a `source`, and is unchecked."""

    quote: str
    check: Literal["verified", "failed", "unchecked"]
    path: NotRequired[str]
    line: NotRequired[int]
    side: NotRequired[str]
    context: NotRequired[Excerpt]
    now: NotRequired[Spot]
    """For a quote of a removed line: where the line was, in the file as it is now."""
    source: NotRequired[str]
    hearsay: NotRequired[bool]
    """It stands in the brief, among other seats' words, and not in the project."""


class Patch(TypedDict):
    path: str | None
    old: str
    new: str


class Claim(TypedDict):
    title: str
    severity: str
    failure: str


class Ruling(TypedDict):
    """What one seat said about a finding."""

    step: str
    seat: str
    verdict: str
    text: str
    evidence: list[Evidence]
    patch: Patch | None
    ground: Ground | None
    decided: bool
    """It set the finding's disposition."""
    was: Claim | None
    """The claim before this ruling corrected it."""


class CheckRun(TypedDict):
    status: int | None
    output: str


class Trial(TypedDict):
    """What came of the last attempt to mend a finding."""

    why: str
    """Why it is not proved, or ""."""
    check: str | None
    tests: list[str]
    quote: str
    """The line of the failing output in which the test's assertion fails."""
    failing: CheckRun | None
    passing: CheckRun | None


class Finding(Claim):
    id: str
    level: Level
    fix: str
    suggestion: Patch | None
    """Its author's fix, if that was a patch."""
    evidence: list[Evidence]
    verified: bool
    details: Json
    """The fields that its protocol adds."""
    seat: str
    step: str
    round: int
    disposition: str
    open: bool
    blocking: bool
    merged_into: str | None
    patch: Patch | None
    patch_holds: bool | None
    patched_at: str | None
    dismissed: str | None
    history: list[Ruling]
    proof: Proof
    trial: Trial | None
    memory: Literal["new", "still-open"] | None
    raised_in: str | None
    """The earlier run that it was taken over from, which raised it."""
    since: Since | None


class Trace(TypedDict):
    """What is kept of a finding between runs."""

    id: str
    title: str
    severity: str
    path: str | None
    quote: str
    side: str


class Dismissal(Trace):
    why: str
    failure: str | None
    """None if it was stored without one. It then covers any point about its words."""
    level: Level
    lines: list[int] | None
    """The first and the last line of the quote, if it has a place."""
    around: list[str]
    """The lines beside it, which tell its place from others with the same words."""
    shared: bool


class Edit(TypedDict):
    """What a run does to one file."""

    path: str
    before: str | None
    after: str
    patches: dict[str, str]
    """The place of each finding's patch, by the finding's id."""
    held: bool
    created: bool
    state: EditState
    why: str


class Reason(TypedDict):
    kind: Literal["unfinished", "unreviewed", "stale", "finding", "outcome"]
    text: str


class Section(TypedDict):
    heading: str | None
    text: NotRequired[str]
    items: NotRequired[list[str]]
    columns: NotRequired[list[str]]
    rows: NotRequired[list[list[str]]]


class ShownCall(TypedDict):
    step: str
    seat: str
    round: int | None
    role: str | None
    state: str
    model: str | None
    program: str | None
    vendor: str | None
    tokens: int | None
    cost: float | None
    repairs: int
    resumed: bool
    start: float
    end: float | None


class ShownSeat(TypedDict):
    seat: str
    role: str | None
    vendor: str | None
    ran_on: list[str]
    calls: int
    tokens: float | None
    cost: float | None


class ShownEdit(TypedDict):
    path: str
    state: EditState
    why: str
    diff: NotRequired[str]


class ShownTarget(TypedDict):
    kind: str
    label: str
    paths: list[str]
    base: str | None
    head: str | None
    branch: str | None
    dirty: bool | None
    left_out: list[LeftOut]
    changed: list[str]


class Coverage(TypedDict):
    parts: int
    unseen: list[str]
    """The files, or the lines of them, that were in no finished seat's view."""


class Gap(TypedDict):
    seat: str
    gap: str


class Gone(Trace):
    run: str


class Followed(TypedDict):
    run: str
    protocol: str
    verdict: str


class NextStep(TypedDict):
    command: str
    """As it is typed in Claude Code."""
    shell: str
    does: str


class Result(TypedDict):
    reasons: list[Reason]
    clear: bool
    version: int
    run: str
    parent: str | None
    follows: list[Followed]
    """For a follow-up: the review, and the follow-ups since."""
    protocol: str
    status: Status
    outcome: str | None
    verdict: str
    """The first words of the headline: the outcome, "not clear", or the status of a run that has no outcome."""
    meaning: str
    headline: str
    fail_on: Level
    missing: list[str]
    started: str
    ended: str | None
    target: ShownTarget
    coverage: Coverage
    findings: list[Finding]
    previous: str | None
    gone: list[Gone]
    sections: list[Section]
    calls: list[ShownCall]
    seats: list[ShownSeat]
    edits: list[ShownEdit]
    gaps: list[Gap]
    notes: list[str]
    next: list[NextStep]
