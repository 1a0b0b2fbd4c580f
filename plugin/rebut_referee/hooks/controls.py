"""A command that the user typed: a protocol's, or /rebut, which lists the protocols or acts on a run."""

from __future__ import annotations

from collections.abc import Callable

from rebut_referee.core.data import Json
from rebut_referee.core.protocol import follow_up_command
from rebut_referee.core.result import result_without_diffs
from rebut_referee.core.summary import summary
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.closing import dismissal_orders
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event, block, display
from rebut_referee.hooks.findings import on_dismiss, own_last_run, show
from rebut_referee.hooks.ownership import own_name
from rebut_referee.hooks.pauses import has_escaped, pause
from rebut_referee.hooks.starting import host_facts, start_or_ask
from rebut_referee.project.config import load_config
from rebut_referee.runs import advance, editing
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.text import one_line

_USAGE = "/rebut show | status | resume | cancel | apply | undo, each with a run's id or for the latest"


def on_command(event: Event) -> Json:
    name = own_name(event, event.text("command_name"))
    if not name:
        return {}
    try:
        return _control(event) if name == "rebut" else start_or_ask(event, name, event.text("command_args"))
    except RefusalError as refusal:
        return block(f"rebut: {refusal}")


def _control(event: Event) -> Json:
    action, *rest = event.text("command_args").split() or [""]
    raw = event.text("command_args").strip()[len(action) :]
    if action in event.installed("bundle")["follow_ups"]:
        return start_or_ask(event, follow_up_command(action), raw)
    if action in _ON_FINDINGS:
        return _ON_FINDINGS[action](event, raw)
    if not action:
        return display("\n".join(event.installed("bundle")["menu"]))
    if action not in _ACTIONS or len(rest) > 1:
        raise RefusalError(f"cannot do {one_line(event.text('command_args'), 60)!r}", _USAGE)
    own = None if rest else own_last_run(event)
    with Run(own or find_run(event.project, *rest)) as run:
        return _ACTIONS[action](event, run)


def _status(event: Event, run: Run) -> Json:
    if event.session.open_run() == run.folder and has_escaped(event, run):
        pause(run)
    waiting = ", ".join(f"{task.seat} ({task.step['id']})" for task in run.flow.unfinished) if run.running else ""
    return display(summary(result_without_diffs(run.flow)) + (f"\n  Waiting for: {waiting}." if waiting else ""))


def _resume(event: Event, run: Run) -> Json:
    if not run.ledger.host["session"]:
        raise RefusalError("that run was started from the shell", f"rebut run --resume {run.ledger.opening['run']}")
    if event.session.open_run() not in (None, run.folder):
        raise RefusalError("another run is open in this conversation", "/rebut cancel ends it")
    same = run.ledger.host["session"] == event.session.identity
    host = host_facts(event, load_config(event.project))
    host["vendors"] = run.ledger.host["vendors"]
    if same:
        host["since"] = run.ledger.host["since"]
    # A seat may still be at work here; the next Stop tells.
    advance.resume(run, agents_live=same, still_working=same and run.running, host=host)
    event.session.mark(run=run.folder)
    return next_orders(event, run, again=True, preface="The run goes on.")


def _cancel(event: Event, run: Run) -> Json:
    if not run.running:
        raise RefusalError(f"no run is open; the latest is {run.ledger.status}")
    advance.end(run, "cancelled", "the user cancelled it")
    if event.session.open_run() == run.folder:
        return next_orders(event, run)
    return display(summary(result_without_diffs(run.flow)))


def _editing(verb: str, act: Callable[[Run], list[str]]) -> Callable[[Event, Run], Json]:
    def edit(event: Event, run: Run) -> Json:
        done = f"{verb} the edits to {one_line(', '.join(act(run)))}."
        dismissals = []
        if event.session.open_run() == run.folder:
            dismissals = dismissal_orders(run)
            event.session.close()
        return event.tell("\n".join([f"[rebut] Tell the user: {done}", *dismissals]), done)

    return edit


_ON_FINDINGS = {"show": show, "dismiss": on_dismiss}
_ACTIONS = {
    "status": _status,
    "resume": _resume,
    "cancel": _cancel,
    "apply": _editing("applied", editing.apply),
    "undo": _editing("took back", editing.undo),
}
