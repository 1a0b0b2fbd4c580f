"""How far one task has come: its events, folded."""

from __future__ import annotations

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.events import Claimed, Launch, Launched, TaskEvent, Usage

WAITING, CLAIMED, LAUNCHED, DONE, MISSING = "waiting", "claimed", "launched", "done", "missing"


class Call:
    """One brief put to one agent or program, with its repairs."""

    def __init__(self, started: float) -> None:
        self.started = started
        self.ended: float | None = None
        self.state = "running"
        self.agent: str | None = None
        self.teammate: str | None = None
        self.program: str | None = None
        self.vendor: str | None = None
        self.model: str | None = None
        self.resumed = False
        self.repairs = 0
        self.tokens: int | None = None
        self.cost: float | None = None
        self.compacted = False

    def identify(self, launch: Launch) -> None:
        """A host may learn who took a call piece by piece."""
        self.agent = launch.get("agent") or self.agent
        self.teammate = launch.get("teammate") or self.teammate
        self.program = launch.get("program") or self.program
        self.vendor = launch.get("vendor") or self.vendor
        self.model = launch.get("model") or self.model
        self.resumed = launch.get("resumed") or self.resumed

    def measure(self, usage: Usage) -> None:
        self.tokens = usage.get("tokens", self.tokens)
        self.cost = usage.get("cost", self.cost)
        self.model = usage.get("model") or self.model
        self.compacted = usage.get("compacted", self.compacted)


class Progress:
    def __init__(self) -> None:
        self.state = WAITING
        self.attempt = 0
        self.deaths = 0
        self.repairs = 0
        self.claim: Claimed | None = None
        self.calls: list[Call] = []
        self.draft: Json = {}
        """What was sound in the replies so far. It outlives its agent, so that no finding is lost."""
        self.has_answered = False
        """Whether the present agent has sent a report, however faulty."""
        self.faults: list[str] = []
        """Why the latest reply went back."""
        self.exhausted: Call | None = None
        """The call that used all its turns, while its agent is asked for what it has."""
        self.value: Json = {}
        self.why = ""

    @property
    def in_flight(self) -> bool:
        return self.state in (CLAIMED, LAUNCHED)

    @property
    def finished(self) -> bool:
        return self.state in (DONE, MISSING)

    @property
    def agent(self) -> str | None:
        if self.calls and self.state in (LAUNCHED, DONE):
            return self.calls[-1].agent
        return None

    @property
    def claimed_by(self) -> str | None:
        """The id of the tool call that presented the ticket."""
        return self.claim["call"] if self.claim else None

    @property
    def claimed_for(self) -> str | None:
        """The agent that the claim is to resume."""
        return self.claim.get("agent") if self.claim else None

    def add(self, event: TaskEvent) -> None:
        if event["event"] == "claimed":
            self.state, self.claim = CLAIMED, event
        elif event["event"] == "released":
            self.state, self.why = WAITING, event["why"]
        elif event["event"] == "launched":
            self._launch(event)
        elif event["event"] == "returned":
            self.repairs += 1
            self.draft, self.faults = event["draft"], event["faults"]
            self.has_answered |= not event.get("void")
        elif event["event"] == "exhausted":
            self._close_call(event, "died")
            self._start_again()
            self.exhausted = self.calls[-1]
        elif event["event"] == "finished":
            self._close_call(event, "reported")
            self.state, self.value = DONE, event["value"]
        elif event["event"] == "missed":
            self.draft = event.get("draft", self.draft)
            self._miss(event, event["why"])
        elif event["event"] == "died" and self.deaths >= limits.RESTARTS:
            self._miss(event, event["why"])
        elif event["event"] in ("died", "interrupted"):
            self.deaths += event["event"] == "died"
            self._close_call(event, "died")
            self._start_again()
        else:
            raise ValueError(f"unknown event {event['event']}")

    def reopen(self, findings: Json) -> None:
        self.draft, self.value, self.deaths, self.why = findings, {}, 0, ""
        self._start_again()

    def _launch(self, event: Launched) -> None:
        if self.state != LAUNCHED:
            self.calls.append(Call(event["at"]))
            self.calls[-1].compacted = bool(self.exhausted and self.exhausted.compacted)
        self.calls[-1].identify(event["call"])
        self.state, self.why = LAUNCHED, ""

    def _miss(self, event: TaskEvent, why: str) -> None:
        self._close_call(event, "missing")
        self.state, self.why = MISSING, why

    def _close_call(self, event: TaskEvent, state: str) -> None:
        if self.state == LAUNCHED:
            call = self.calls[-1]
            call.measure(event.get("usage") or {})
            call.ended, call.state, call.repairs = event["at"], state, self.repairs

    def _start_again(self) -> None:
        self.state, self.claim, self.repairs = WAITING, None, 0
        self.exhausted, self.has_answered = None, False
        self.attempt += 1
