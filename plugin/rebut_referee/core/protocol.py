"""A compiled protocol: what the generator makes of a spec, and the referee runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from rebut_referee.core.data import Expression, NotRequired, Template, TypedDict
from rebut_referee.core.records import Level

COMPILED_VERSION = 2
REVIEW = "review"
"""The kind of target that makes a protocol a follow-up."""

StepKind = Literal[
    "seat", "lead", "user", "let", "repeat", "check", "snapshot", "skills", "stop", "write", "weigh", "freeze"
]
EditKind = Literal["patch", "append", "replace", "extend", "rewrite", "create", "tick"]


class Loop(TypedDict):
    name: str
    source: Expression


class Entry(TypedDict):
    """What a spec may put before a rule, a block or a saying: `when`, `for` and `let`."""

    when: NotRequired[Expression]
    each: NotRequired[Loop]
    let: NotRequired[dict[str, Expression]]


class Rule(Entry):
    require: Expression
    otherwise: Template


class Saying(Entry):
    say: Template


class Block(Entry):
    heading: NotRequired[str]
    empty: NotRequired[str]
    line: NotRequired[Template]
    columns: NotRequired[dict[str, Template]]
    writes_up: NotRequired[bool]
    """Its items are findings, laid out by the referee."""
    counts: NotRequired[bool]
    """Its items are settled findings, of which only the numbers are given."""


class Dispositions(Entry):
    disposition: dict[str, Expression]


class JournalEntry(Entry):
    event: str
    at: str
    fields: dict[str, Template]


class Shape(TypedDict):
    """A report, or one of its fields. docs/specs.md says which keys go with which type."""

    type: str
    about: NotRequired[str]
    optional: NotRequired[bool]
    needed_if: NotRequired[Expression]
    needed_text: NotRequired[str]
    fields: NotRequired[dict[str, Shape]]
    cites: NotRequired[bool]
    of: NotRequired[Shape]
    min: NotRequired[int]
    max: NotRequired[int]
    ids: NotRequired[str]
    key: NotRequired[str]
    choices: NotRequired[Expression]
    choices_text: NotRequired[str]
    verdicts: NotRequired[dict[str, str | None]]
    """The disposition that each answer gives a finding. None leaves it as it was."""


class Input(TypedDict):
    label: str
    value: Expression
    peers: bool
    """It holds the work of seats that sat side by side, so it is shuffled."""


class Adoption(TypedDict):
    agent: Expression
    recap: Expression


class Snapshot(TypedDict):
    since: NotRequired[str]
    watch: NotRequired[Expression]


class TrialRule(TypedDict):
    """For a step that writes, or weighs, a finding's test or its fix."""

    of: Literal["test", "fix"]
    finding: Expression
    given: Expression
    """The patches to write, or the quote of the test's failure."""


class Step(TypedDict):
    id: str
    name: str
    """The id, as an expression spells it."""
    kind: StepKind
    needs: list[str]
    reads_findings: bool
    seats: list[str]
    many: bool
    sealed: bool
    judge: bool
    sees_target: bool
    sees: list[Input]
    rules: list[Rule]
    when: NotRequired[Expression]
    goal: NotRequired[str]
    non_goals: NotRequired[str]
    returns: NotRequired[Shape]
    examines: NotRequired[Expression]
    parts: NotRequired[Expression]
    each: NotRequired[Loop]
    max: NotRequired[int]
    seat_name: NotRequired[Expression]
    adopt: NotRequired[Adoption]
    writes: NotRequired[Expression]
    values: NotRequired[dict[str, Expression]]
    check: NotRequired[Expression]
    snapshot: NotRequired[Snapshot]
    skills: NotRequired[Expression]
    trial: NotRequired[TrialRule]
    stop: NotRequired[Template]
    repeat: NotRequired[int]
    until: NotRequired[Expression]
    steps: NotRequired[list[Step]]


class Casting(TypedDict):
    """A seat, as its protocol declares it."""

    role: str
    model: str | None
    stance: str | None
    fresh: bool
    teammate: Template | None
    omits_rules: NotRequired[bool]
    """Its role is kept from CLAUDE.md and the team's other rules."""


class Outcome(TypedDict):
    name: str
    means: str
    clear: bool
    unless: NotRequired[Expression]
    when: NotRequired[Expression]


class EditRule(TypedDict):
    """The key that is named for its kind says what to write, or where."""

    kind: EditKind
    when: NotRequired[Expression]
    patch: NotRequired[Expression]
    hold: NotRequired[Expression]
    append: NotRequired[Template]
    replace: NotRequired[Template]
    extend: NotRequired[Template]
    body: NotRequired[list[Block]]
    rewrite: NotRequired[Expression]
    keep: NotRequired[list[str]]
    tasks: NotRequired[str]
    exactly_one: NotRequired[list[str]]
    at_most_one: NotRequired[list[str]]
    create: NotRequired[str]
    title: NotRequired[Template]
    tick: NotRequired[Expression]


class Statuses(TypedDict):
    running: str
    failed: str
    done: Expression


class Option(TypedDict):
    one_of: NotRequired[list[str]]
    default: NotRequired[str]
    required: NotRequired[bool]
    bare: NotRequired[bool]
    """It takes no value."""
    document: NotRequired[bool]
    """Its value names a file or an OpenSpec change, and steps read that text."""


class ArgumentRules(TypedDict):
    hint: str
    target: list[str]
    options: dict[str, Option]
    ask: NotRequired[str]
    after_bar: NotRequired[str]
    ids: NotRequired[Literal["one", "any"]]
    after_ids: NotRequired[str]
    edit_roots: NotRequired[bool]
    documents: NotRequired[list[str] | Literal["schema"]]
    earlier_reviews: NotRequired[list[str]]


class ChosenAuthority(TypedDict):
    option: str


class Calls(TypedDict):
    """For a target of one part."""

    fewest: int
    most: int


class Ending(TypedDict):
    """What a spec says after its steps."""

    findings: list[Dispositions]
    outcomes: list[Outcome]
    show: list[Block]
    edits: list[EditRule]
    journal: list[JournalEntry]
    afterwards: list[Saying]
    status: NotRequired[Statuses]


class Protocol(Ending):
    version: int
    name: str
    description: str
    authority: str | ChosenAuthority
    commands: list[str]
    builds: bool
    deadline: int
    calls: Calls
    reads_lenses: bool
    arguments: ArgumentRules
    levels: dict[str, Level]
    warnings: list[Saying]
    seats: dict[str, Casting]
    steps: list[Step]


def bare_step(step_id: str, kind: StepKind) -> Step:
    return {
        "id": step_id,
        "name": step_id.replace("-", "_"),
        "kind": kind,
        "needs": [],
        "reads_findings": False,
        "seats": [],
        "many": False,
        "sealed": False,
        "judge": False,
        "sees_target": False,
        "sees": [],
        "rules": [],
    }


def is_follow_up(protocol: Protocol) -> bool:
    return REVIEW in protocol["arguments"]["target"]


def follow_up_command(name: str) -> str:
    """No protocol's command has a space, so the two kinds may share a name."""
    return f"rebut {name}"


def shell_command(protocol: Protocol) -> str:
    command = protocol["commands"][0]
    return command if is_follow_up(protocol) else f"rebut run {command}"


def every_step(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from step.get("steps", [])


def report_fields(step: Step) -> dict[str, Shape]:
    return step["returns"]["fields"] if "returns" in step else {}


def is_optional(shape: Shape) -> bool:
    return shape.get("optional", False) or "needed_if" in shape


def lists_findings(shape: Shape) -> bool:
    """A finding is any numbered entry that has a title."""
    return "ids" in shape and "title" in shape["of"].get("fields", {})
