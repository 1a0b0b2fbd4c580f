"""Start a run: from a command that the user typed, or a skill that the model chose."""

from __future__ import annotations

import os
import time
from typing import cast

from rebut_referee.core.data import Json
from rebut_referee.core.events import Host, Opening
from rebut_referee.core.protocol import COMPILED_VERSION, Protocol, follow_up_command, is_follow_up
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.closing import dismissal_orders
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.errands import ErrandError, Request, request_in, send_on_errand
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.governing import check_follow_ups, governing_protocol, installed_digests
from rebut_referee.hooks.orders import teams_are_on
from rebut_referee.hooks.ownership import is_our_command, own_name
from rebut_referee.hooks.transcripts import plan_file
from rebut_referee.project.arguments import Word, split_words
from rebut_referee.project.config import CONFIG, load_config
from rebut_referee.project.targets import NoTargetError, Where, rules_commit
from rebut_referee.runs import mending
from rebut_referee.runs.advance import enforce_deadline
from rebut_referee.runs.opening import Start, announcement, argument_rules, open_run, prepare
from rebut_referee.runs.run import Run
from rebut_referee.text import one_line
from rebut_referee.vendors.choosing import choose_vendors, take_seats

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
        return _begin(event, Request(name, said, True, {}))
    except RefusalError as refusal:
        return event.tell(user=f"/{name} was not started: {one_line(refusal.message, 200)}")


def on_errand(event: Event, marker: Json) -> Json:
    """The lead was sent to run a command. Once it has, the run starts, or the next errand does."""
    request, command = request_in(marker), marker["errand"]
    is_it = event.tool == "Bash" and str(event.input.get("command")).strip() == command
    if event.name == "Stop" or (event.name == "UserPromptSubmit" and not is_our_command(event, event.text("prompt"))):
        why = f"`{command}` was not run"
    elif not is_it or event.name == "PreToolUse":
        return {}
    elif event.name == "PostToolUseFailure" or event.response.get("backgroundTaskId"):
        why = f"`{command}` failed: {event.text('error') or 'it did not finish'}"
    else:
        try:
            printed = {**request.printed, command: str(event.response.get("stdout"))}
            return _begin(event, request._replace(printed=printed))
        except RefusalError as refusal:
            why = str(refusal)
    event.session.close()
    notice = f"/{request.name} was not started: {one_line(why, 1000)}"
    return event.tell(f"[rebut] Tell the user, and stop: {notice}" if is_it else "", notice)


def before_skill(event: Event) -> Json:
    name = own_name(event, str(event.input.get("skill")))
    if not name:
        return {}
    try:
        if load_config(event.project)["auto_start"] == "off":
            return event.deny(f'"auto_start" is "off" in {CONFIG}. The user can type /{name}.')
        opening = _prepare(event, Request(name, str(event.input.get("args") or ""), False, {}))
    except ErrandError:
        return event.decide("ask", f"rebut would run {name} on a pull request.")
    except RefusalError as refusal:
        return event.deny(str(refusal))
    return event.decide("ask", f"rebut would run {one_line(announcement(opening))}")


def after_skill(event: Event) -> Json:
    name = own_name(event, str(event.input.get("skill")))
    try:
        return _begin(event, Request(name, str(event.input.get("args") or ""), False, {})) if name else {}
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
        "vendors": {},
        "budget": None,
    }


def start_or_ask(event: Event, name: str, raw: str) -> Json:
    try:
        return _begin(event, Request(name, raw, True, {}))
    except NoTargetError as absence:
        rules = protocol_named(event, name)["arguments"]
        question = rules.get("ask") or ("What should be reviewed?" if "diff" in rules["target"] else None)
        if not question:
            raise
        event.session.mark(awaiting=name)
        return event.tell(
            f"[rebut] Not started ({one_line(absence.message, 2000)}). Ask the user, then wait: {question}"
        )


def go_on(event: Event, review: Run, result: Json) -> Json:
    """For --fix: the lead gets the next run's orders in place of the review's result."""
    words = mending.onward_words(review.ledger)
    if words is None:
        return result
    event.session.mark(run=review.folder)
    try:
        reply = start_run(event, _prepare(event, Request(follow_up_command(mending.FIX), "", True, {}), words))
        said = reply.get("systemMessage", "")
    except RefusalError as refusal:
        event.session.close()
        reply, said = result, f"Nothing was fixed: {one_line(str(refusal), 500)}"
    return {**reply, **event.tell(user=f"{result['systemMessage']}\n{said}")}


def protocol_named(event: Event, name: str) -> Protocol:
    """By its command, which for a follow-up is `rebut NAME`."""
    bundle = event.installed("bundle")
    follow_ups = {follow_up_command(each): each for each in bundle["follow_ups"]}
    path = f"follow-ups/{follow_ups[name]}" if name in follow_ups else f"protocols/{bundle['commands'][name]}"
    compiled = event.installed(path)
    if compiled.get("version") != COMPILED_VERSION:
        raise RefusalError(
            f"/{name} was compiled by another version of rebut than the one that is to run it",
            "run `rebut install` again, or update the plugin",
        )
    return cast(Protocol, compiled)


def _begin(event: Event, request: Request) -> Json:
    try:
        return start_run(event, _prepare(event, request))
    except ErrandError as errand:
        return send_on_errand(event, request, str(errand))


def _prepare(event: Event, request: Request, words: list[Word] | None = None) -> Opening:
    _make_way(event)
    protocol, config = protocol_named(event, request.name), load_config(event.project)
    words, seats = take_seats(words or split_words(request.raw), typed=request.typed)
    kinds = protocol["arguments"]["target"]
    where = Where(
        event.project,
        event.cwd,
        request.typed,
        plan=plan_file(event) if "plan" in kinds or ("diff" in kinds and event.plan_mode) else None,
        plan_mode=event.plan_mode,
        can_ask=request.typed,
        call=request.call,
        installed=lambda: installed_digests(event),
    )
    notes: list[str] = []
    is_governed = event.session.layout == "project"
    if is_governed and not is_follow_up(protocol) and (commit := rules_commit(argument_rules(protocol), words, where)):
        protocol, notes = governing_protocol(event.started_in, commit, protocol)
    host = host_facts(event, config)
    host["vendors"] = choose_vendors(protocol, seats)
    start = Start(protocol, event.installed("bundle"), config, words, where, host)
    opening = prepare(start._replace(plan_mode=event.plan_mode, notes=tuple(notes), last_run=event.session.last_run()))
    if is_governed:
        check_follow_ups(event.started_in, opening)
    return opening


def _make_way(event: Event) -> None:
    folder = event.session.open_run()
    if not folder or not os.path.isdir(folder):
        return
    with Run(folder) as run:
        enforce_deadline(run)
        if run.running and run.ledger.host["session"] == event.session.identity:
            name = run.ledger.protocol["name"]
            raise RefusalError(f"a {name} run is still open in this conversation", "/rebut resume, or /rebut cancel")


def start_run(event: Event, opening: Opening) -> Json:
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
