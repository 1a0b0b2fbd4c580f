"""Start a run: from a command that the user typed, or a skill that the model chose."""

from __future__ import annotations

import os
import time
from typing import cast

from rebut_referee.core.data import Json
from rebut_referee.core.events import Host, Opening
from rebut_referee.core.protocol import COMPILED_VERSION, Protocol
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.closing import dismissal_orders
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import teams_are_on
from rebut_referee.hooks.ownership import is_our_command, own_name
from rebut_referee.hooks.transcripts import plan_file
from rebut_referee.project.arguments import split_words
from rebut_referee.project.config import CONFIG, load_config
from rebut_referee.project.targets import NoTargetError, Where
from rebut_referee.runs.advance import enforce_deadline
from rebut_referee.runs.opening import Start, announcement, open_run, prepare
from rebut_referee.runs.run import Run
from rebut_referee.text import one_line

_TEAMS_HINT = (
    'add "env": {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"} to .claude/settings.json (`rebut install --teams` does), '
    "then restart Claude Code, interactively"
)


def on_answer(event: Event, name: str) -> Json:
    """The user was asked for a target. If what they say next is one, the run starts."""
    answers = event.response.get("answers")
    if event.name == "UserPromptSubmit":
        said = event.text("prompt")
    elif event.tool == "AskUserQuestion" and isinstance(answers, dict):
        said = " ".join(map(str, answers.values()))
    else:
        return {}
    if said.startswith("<task-notification>") or is_our_command(event, said):
        return {}
    event.session.close()
    try:
        return _start(event, _prepare(event, name, said, typed=True))
    except RefusalError as refusal:
        return event.tell(user=f"/{name} was not started: {one_line(refusal.message, 200)}")


def before_skill(event: Event) -> Json:
    name = own_name(event, str(event.input.get("skill")))
    if not name:
        return {}
    try:
        if load_config(event.project)["auto_start"] == "off":
            return event.deny(f'"auto_start" is "off" in {CONFIG}. The user can type /{name}.')
        opening = _prepare(event, name, str(event.input.get("args") or ""), typed=False)
    except RefusalError as refusal:
        return event.deny(str(refusal))
    return event.decide("ask", f"rebut would run {one_line(announcement(opening))}")


def after_skill(event: Event) -> Json:
    name = own_name(event, str(event.input.get("skill")))
    try:
        return _start(event, _prepare(event, name, str(event.input.get("args") or ""), typed=False)) if name else {}
    except RefusalError as refusal:
        return event.tell(f"[rebut] Not started: {one_line(refusal.message)}")


def host_facts(event: Event, config: Json) -> Host:
    if config["teams"] == "required" and not teams_are_on():
        raise RefusalError(f'"teams" is "required" in {CONFIG}, and agent teams are off', _TEAMS_HINT)
    prefix = event.installed("bundle")["agent_prefix"]
    return {
        "session": event.session.identity,
        "since": time.time(),  # Teammates from before this have gone with their process.
        "agent_prefix": prefix,
        "teams": config["teams"] != "off" and teams_are_on(),
        "programs": [],
        "budget": None,
    }


def start_or_ask(event: Event, name: str, raw: str) -> Json:
    try:
        return _start(event, _prepare(event, name, raw, typed=True))
    except NoTargetError as absence:
        question = _protocol(event, name)["arguments"].get("ask")
        if not question:
            raise
        event.session.mark(awaiting=name)
        return event.tell(
            f"[rebut] Not started ({one_line(absence.message, 2000)}). Ask the user, then wait: {question}"
        )


def _protocol(event: Event, name: str) -> Protocol:
    compiled = event.installed(f"protocols/{event.installed('bundle')['commands'][name]}")
    if compiled.get("version") != COMPILED_VERSION:
        raise RefusalError(
            f"/{name} was compiled by another version of rebut than the one that is to run it",
            "run `rebut install` again, or update the plugin",
        )
    return cast(Protocol, compiled)


def _prepare(event: Event, name: str, raw: str, *, typed: bool) -> Opening:
    _make_way(event)
    protocol, config = _protocol(event, name), load_config(event.project)
    plan = plan_file(event) if "plan" in protocol["arguments"]["target"] else None
    where = Where(event.project, event.cwd, typed, plan)
    bundle = event.installed("bundle")
    return prepare(
        Start(protocol, bundle, config, split_words(raw), where, host_facts(event, config), plan_mode=event.plan_mode)
    )


def _make_way(event: Event) -> None:
    folder = event.session.open_run()
    if not folder or not os.path.isdir(folder):
        return
    with Run(folder) as run:
        enforce_deadline(run)
        if run.running and run.ledger.host["session"] == event.session.identity:
            name = run.ledger.protocol["name"]
            raise RefusalError(f"a {name} run is still open in this conversation", "/rebut resume, or /rebut cancel")


def _start(event: Event, opening: Opening) -> Json:
    dismissals, folder = _left_from_the_last_run(event), open_run(opening)
    with Run(folder) as run:
        event.session.mark(run=folder)
        reply = next_orders(event, run, first=dismissals)
        return {**reply, **event.tell(user=one_line(announcement(opening)))} if run.running else reply


def _left_from_the_last_run(event: Event) -> list[str]:
    """Its teammates, if the user went straight on to the next."""
    folder = event.session.open_run()
    if not folder or not os.path.isdir(folder):
        return []
    with Run(folder) as run:
        return dismissal_orders(run) if run.ledger.host["session"] == event.session.identity else []
