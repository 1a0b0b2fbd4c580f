"""What the user can type after a result, in Claude Code and in the shell."""

from __future__ import annotations

from rebut_referee.core.events import Offer
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.protocol import shell_command
from rebut_referee.core.records import Finding, NextStep

_TIME_AND_TICK = 11
"""The end of a run's id, which is enough to name it."""


def next_steps(ledger: Ledger, findings: list[Finding]) -> list[NextStep]:
    """`findings` are in the result's order, so the first open one is the one that matters most."""
    run = ledger.opening["run"][-_TIME_AND_TICK:]
    has_written = ledger.ending and ledger.writes.edits and not ledger.writes.are_undone
    steps = [_step("/rebut undo", f"rebut undo {run}", "take back all that was written")] if has_written else []
    if ledger.status != "complete":
        return [*_after_a_stop(ledger, run), *steps]
    if ledger.edits("kept"):
        steps.append(_step("/rebut apply", f"rebut apply {run}", "make the edits"))
    first = next((each["id"] for each in findings if each["open"] and not each["merged_into"]), None)
    for offer in ledger.opening["offers"]:
        if _is_of_use(offer, ledger, first):
            steps.append(_offered(offer, first, run))
    if not first:
        return steps or [_step("/rebut show", f"rebut show {run}", "see this result again")]
    dismiss = f"rebut dismiss {first} --why WHY --run {run}"
    steps.append(_step(f"/rebut dismiss {first} WHY", dismiss, "accept a finding"))
    steps.append(_step(f"/rebut show {first}", f"rebut show {run} {first}", "read one in full"))
    return steps


def _after_a_stop(ledger: Ledger, run: str) -> list[NextStep]:
    if ledger.status == "running" and not ledger.paused:
        return [_step("/rebut status", f"rebut show {run}", "see how far it has come")]
    if not ledger.is_final:
        in_the_shell = f"/rebut resume {run}" if ledger.host["session"] else f"rebut run --resume {run}"
        return [_step("/rebut resume" if ledger.host["session"] else in_the_shell, in_the_shell, "go on with the run")]
    command = ledger.protocol["commands"][0]
    return [_step(f"/{command}", shell_command(ledger.protocol), "start again, with the same arguments")]


def _is_of_use(offer: Offer, ledger: Ledger, first: str | None) -> bool:
    """Typed text cannot change, so all that is left is to argue about it."""
    if offer["ids"] == "one":
        return first is not None
    return bool(ledger.target["paths"]) and (first is not None or not offer["ids"])


def _offered(offer: Offer, first: str | None, run: str) -> NextStep:
    typed = shell = f"{offer['name']} {first}" if offer["ids"] == "one" else offer["name"]
    if option := offer["after_ids"]:
        typed, shell = f"{typed} {option.upper()}", f"{shell} --{option} {option.upper()}"
    return _step(f"/rebut {typed}", f"rebut {shell} --run {run}", offer["does"])


def _step(command: str, shell: str, does: str) -> NextStep:
    return {"command": command, "shell": shell, "does": does}
