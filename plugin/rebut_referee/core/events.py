"""The events of a run's log. `at`, the time, is added as each is recorded."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Union

from rebut_referee.core.data import Json, NotRequired, TypedDict
from rebut_referee.core.protocol import Protocol
from rebut_referee.core.records import Dismissal, Edit, EditState, Finding, Followed, Level, Reason, Status, Trace
from rebut_referee.core.target import Target, TargetFile

if TYPE_CHECKING:
    from rebut_referee.journal.vocabulary import Vocabulary

LOG_VERSION = 2


class Host(TypedDict):
    """What a host must know when it next reads the log."""

    session: str | None
    """The conversation in Claude Code, or None in the shell."""
    since: float
    """Teammates from before this time have gone with their process."""
    agent_prefix: str
    teams: bool
    programs: list[str]
    """The seats that were given commands, but never the commands: a log must not hold a secret, or choose what runs."""
    vendors: dict[str, str]
    """The seats that the user gave to another vendor, as in {"critic-2": "codex"}."""
    budget: float | None


class Lens(TypedDict):
    name: str
    text: str


class EarlierRun(TypedDict):
    run: str
    findings: list[Trace]


class Memory(TypedDict):
    previous: EarlierRun | None
    dismissals: list[Dismissal]


class Resting(TypedDict):
    """A new review may give its id to another finding, so it keeps its own marks."""

    finding: Finding
    stood: list[str]


class Parent(TypedDict):
    """The last run on the same target, and all that this one takes over from it."""

    run: str
    findings: list[Finding]
    resting: list[Resting]
    """Those that were fixed or dismissed before this review, and that would be open again if that were undone."""
    stood: dict[str, list[str]]
    """By a finding's id, the marks of the target's states in which it is known to stand."""
    owed: dict[str, str | None]
    """The files that no seat has read as they are, each with its text when one last did."""
    changes: str
    """A diff of those files, apart from the `unread` ones."""
    unread: list[str]
    reasons: list[Reason]
    """What is against the review, and so against each of its follow-ups."""
    trail: list[Followed]
    step: str | None
    """In a new review, the step that was added to rule on the findings. Its other steps do not see them."""


class Offer(TypedDict):
    """A follow-up that a result may suggest."""

    name: str
    does: str
    ids: str | None
    after_ids: str | None


class Opening(TypedDict):
    event: Literal["opened"]
    version: int
    run: str
    at: float
    today: str
    seed: str
    project: str
    host: Host
    deadline: float
    authority: str
    hold: str
    """Why the run's edits will be kept as a diff, or "" if they may land."""
    fail_on: Level
    journal: str | None
    vocabulary: Vocabulary
    models: dict[str, str]
    args: Json
    lenses: list[Lens]
    memory: Memory
    parent: Parent | None
    offers: list[Offer]
    references: list[TargetFile]
    """The documents that options name, which seats may quote."""
    protocol: Protocol
    target: Target
    onward: NotRequired[list[str]]
    """If the user typed --fix, the options for the follow-up of that name."""
    original: str | None
    """The target's text before the run set its status."""
    warnings: list[str]


class Usage(TypedDict):
    tokens: NotRequired[int]
    cost: NotRequired[float]
    model: NotRequired[str | None]
    compacted: NotRequired[bool]
    """The seat's conversation was cut down while it worked, and its brief with it."""


class Launch(TypedDict):
    agent: NotRequired[str | None]
    teammate: NotRequired[str | None]
    program: NotRequired[str]
    vendor: NotRequired[str]
    model: NotRequired[str | None]
    resumed: NotRequired[bool]


class _Event(TypedDict):
    at: NotRequired[float]


class _TaskEvent(_Event):
    task: str
    usage: NotRequired[Usage]


class Returned(_TaskEvent):
    """A reply went back for repair."""

    event: Literal["returned"]
    faults: list[str]
    draft: Json
    void: NotRequired[bool]
    """The reply was no report on the brief, so the draft is not this agent's answer."""


class Finished(_TaskEvent):
    event: Literal["finished"]
    value: Json


class Missed(_TaskEvent):
    event: Literal["missed"]
    why: str
    draft: NotRequired[Json]


Weighed = Union[Returned, Finished, Missed]
"""What a reply amounts to."""


class Claimed(_TaskEvent):
    """A ticket was presented."""

    event: Literal["claimed"]
    call: str
    agent: NotRequired[str | None]
    verdict: NotRequired[Weighed]


class Released(_TaskEvent):
    """The call that presented the ticket never ran."""

    event: Literal["released"]
    why: str


class Launched(_TaskEvent):
    event: Literal["launched"]
    call: Launch


class Died(_TaskEvent):
    event: Literal["died"]
    why: str
    agent: NotRequired[str | None]


class Interrupted(_TaskEvent):
    """An agent was lost through no fault of its own, so it costs no restart."""

    event: Literal["interrupted"]
    agent: NotRequired[str | None]
    refused_model: NotRequired[str]
    """The API would not serve it, so no seat asks for it again."""


class Exhausted(_TaskEvent):
    """An agent used all its turns before it reported, and is to be asked for what it has."""

    event: Literal["exhausted"]


class Measured(_Event):
    event: Literal["measured"]
    of: str
    usage: Usage


class Said(_Event):
    """So that it is said once."""

    event: Literal["told", "heard", "journalled"]
    what: list[str]


class Noted(_Event):
    event: Literal["noted"]
    note: str


class Dismissed(_Event):
    """The user's word, after the run has ended."""

    event: Literal["dismissed"]
    finding: str
    why: str | None
    """None takes a dismissal back."""


class Marked(_Event):
    event: Literal["reminded", "paused"]


class Resumed(_Event):
    event: Literal["resumed"]
    unreachable: list[str]
    host: Host
    again: dict[str, Json]
    """The finished tasks that are to be done again, each with the findings that it had raised."""


class Ended(_Event):
    event: Literal["ended"]
    status: Status
    why: str
    changed: list[str]
    final: bool
    """It cannot be resumed."""


class Planned(_Event):
    event: Literal["planned"]
    changes: list[Edit]


class Writing(_Event):
    """Logged before the first byte is written, so that a crash can be mended."""

    event: Literal["writing"]
    paths: list[str]
    state: EditState


class Fate(TypedDict):
    state: EditState
    why: str


class Edited(_Event):
    event: Literal["edited"]
    files: dict[str, Fate]


class Swap(TypedDict):
    """None is no file."""

    before: str | None
    after: str | None


Purpose = Literal["test", "fix", "removal"]


class Patching(_Event):
    """A write between two steps. It is logged before its first byte, so that a crash can be mended."""

    event: Literal["patching"]
    by: str
    finding: str
    purpose: Purpose
    files: dict[str, Swap]
    folders: list[str]
    """Those that it makes, the deepest first."""


class Patched(_Event):
    event: Literal["patched"]
    why: str
    """Why nothing was written after all, or ""."""


class Refrozen(_Event):
    event: Literal["refrozen"]
    target: Target
    parent: Parent


class Copied(_Event):
    """The user's uncommitted work is in this folder of the run's."""

    event: Literal["copied"]
    folder: str


class Inspected(_Event):
    """The project was held against that copy, after these turns of writing seats."""

    event: Literal["inspected"]
    turns: list[str]
    harm: list[str]


TaskEvent = Union[Claimed, Released, Launched, Returned, Finished, Missed, Died, Interrupted, Exhausted]
RunEvent = Union[Measured, Said, Noted, Dismissed, Marked, Resumed, Ended]
EditEvent = Union[Planned, Writing, Edited]
BuildEvent = Union[Patching, Patched, Refrozen, Copied, Inspected]
Event = Union[TaskEvent, RunEvent, EditEvent, BuildEvent]


def new_parent(run: str, findings: list[Finding]) -> Parent:
    return {
        "run": run,
        "findings": findings,
        "resting": [],
        "stood": {},
        "owed": {},
        "changes": "",
        "unread": [],
        "reasons": [],
        "trail": [],
        "step": None,
    }


def shell_host(programs: list[str], budget: float | None) -> Host:
    return {
        "session": None,
        "since": 0,
        "agent_prefix": "",
        "teams": False,
        "programs": programs,
        "vendors": {},
        "budget": budget,
    }
