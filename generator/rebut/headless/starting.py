"""Begin a run from the shell, or take one up again. All that can be refused is refused before a seat starts."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rebut.compiler.library import load_library
from rebut.github.takeover import posted_on
from rebut.headless.budget import Budget
from rebut.headless.governing import governing_library, installed_digests, shell_where
from rebut.headless.progress import Progress
from rebut.headless.runner import drive
from rebut.headless.seating import Seating
from rebut.headless.words import STDIN, piped_text, words_of
from rebut.render.hooks import shared_data
from rebut_referee.core.events import Host, Opening, shell_host
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.protocol import Protocol, every_step, follow_up_command, is_follow_up, shell_command
from rebut_referee.core.tasks import EVERY_SEAT
from rebut_referee.core.vendors import is_vendor
from rebut_referee.errors import RefusalError
from rebut_referee.locks import try_lock
from rebut_referee.project.config import load_config
from rebut_referee.project.targets import NoTargetError, rules_commit
from rebut_referee.runs import advance
from rebut_referee.runs.following import following
from rebut_referee.runs.mending import FIX, onward_words, options_of
from rebut_referee.runs.opening import Start, announcement, argument_rules, open_run, prepare
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from rebut_referee.vendors.choosing import choose_vendors

_OWN_OPTIONS = ["--apply", "--budget", "--deadline", "--earlier", "--format", "--resume", "--seat", "--seat-command"]
_MAY_WRITE = ("dev-loop", FIX, follow_up_command(FIX))
"""Nobody is there to ask, so only a name that the user knows to write does. A clone could make any other one build."""


class Terms(NamedTuple):
    commands: dict[str, str]
    apply: bool
    budget: float | None
    deadline: float | None
    earlier: Path | None = None
    """A file of findings that were posted before."""

    def host(self, protocol: Protocol, stood: Host | None = None) -> Host:
        """A stopped run keeps its vendors, but for the seats that are named again."""
        host = shell_host([name for name, choice in self.commands.items() if not is_vendor(choice)], self.budget)
        host["vendors"] = choose_vendors(protocol, self.commands, stood["vendors"] if stood else None)
        return host

    def without(self, seats: Collection[str]) -> "Terms":
        return self._replace(commands={name: choice for name, choice in self.commands.items() if name not in seats})


def run_anew(project: str, name: str, arguments: Sequence[str], terms: Terms, progress: Progress) -> Ledger:
    library = load_library(Path(project))
    protocol = library.protocol_named(name).compiled
    words = words_of(arguments, argument_rules(protocol), _OWN_OPTIONS)
    where = shell_where(project, piped_text() if STDIN in arguments else None)
    notes: list[str] = []
    commit = None
    if is_follow_up(protocol):
        rules_from = following(argument_rules(protocol), words, project, None).ledger.target["rules_from"]
        library, notes = governing_library(project, rules_from, name) if rules_from else (library, [])
        protocol = library.protocol_named(name).compiled
    elif commit := rules_commit(argument_rules(protocol), words, where):
        governing, said = governing_library(project, commit, name)
        if "diff" in governing.protocol_named(name).compiled["arguments"]["target"]:
            library, notes, protocol = governing, said, governing.protocol_named(name).compiled
    _check_may_run(protocol, name)
    if f"--{FIX}" in arguments and options_of(protocol):
        terms = terms.without(library.follow_ups[FIX].compiled["seats"].keys() - protocol["seats"].keys())
    where = where._replace(installed=lambda: installed_digests(library))
    hold = "" if terms.apply or protocol["builds"] else "it was run without --apply"
    start = Start(protocol, shared_data(library), load_config(project), words, where, terms.host(protocol), hold)
    opening = _prepare(
        start._replace(deadline=terms.deadline, notes=tuple(notes), posted=partial(posted_on, terms.earlier))
    )
    if not is_follow_up(protocol) and opening["target"]["rules_from"] not in (None, commit):
        raise RefusalError("the base changed while its rules were being read", "try again")
    seating = Seating(opening, library.roles, terms.commands, opening["host"])
    folder = open_run(opening)
    with _sole_runner(folder):
        progress.say(announcement(opening))
        return drive(folder, seating, Budget(terms.budget, 0), progress)


def run_again(project: str, run_id: str | None, terms: Terms, progress: Progress) -> Ledger:
    folder = find_run(project, run_id)
    with _sole_runner(folder):
        ledger = read_ledger(folder)
        _check_terms(ledger, terms)
        terms = terms._replace(budget=terms.budget or ledger.host["budget"])
        spent = _spent(ledger)
        if (budget := Budget(terms.budget, spent)).objection:
            raise RefusalError(budget.objection, f"give a --budget above the ${spent:g} that the run has cost")
        library, _ = governing_library(project, ledger.target["rules_from"], ledger.protocol["commands"][0])
        if "onward" in ledger.opening:
            terms = terms.without(library.follow_ups[FIX].compiled["seats"].keys() - ledger.protocol["seats"].keys())
        host = terms.host(ledger.protocol, ledger.host)
        seating = Seating(ledger.opening, library.roles, terms.commands, host)
        with Run(folder) as run:
            advance.resume(run, agents_live=True, host=host)
        progress.say(f"Resuming {ledger.protocol['name']} of {ledger.target['label']}.")
        return drive(folder, seating, budget, progress)


def go_on(review: Ledger, terms: Terms, progress: Progress) -> Ledger:
    """For --fix: the last run of the two. They share the budget."""
    words, project = onward_words(review), review.opening["project"]
    if words is None:
        return review
    progress.say(f"{review.protocol['name']} has ended; `rebut show {review.opening['run']}` has its result.")
    budget = review.host["budget"] and review.host["budget"] - _spent(review)
    seats = load_library(Path(project)).follow_ups[FIX].compiled["seats"]
    terms = terms.without(terms.commands.keys() - {EVERY_SEAT, *seats})._replace(budget=budget, earlier=None)
    try:
        if budget is not None and budget <= 0:
            raise RefusalError("the review has spent the budget")
        return run_anew(project, follow_up_command(FIX), [word.raw for word in words], terms, progress)
    except RefusalError as refusal:
        progress.say(f"Nothing was fixed: {refusal}")
        return review


def _spent(ledger: Ledger) -> float:
    return sum(call.cost or 0 for task in Flow(ledger).tasks for call in task.progress.calls)


def _check_may_run(protocol: Protocol, typed: str) -> None:
    attended = any(step["kind"] == "user" for step in every_step(protocol["steps"]))
    if attended or (protocol["builds"] and typed.lstrip("/") not in _MAY_WRITE):
        why = "changes the project" if protocol["builds"] else "needs you there"
        raise RefusalError(
            f"{protocol['name']} {why}, so it runs only in Claude Code", f"type /{protocol['commands'][0]} there"
        )


def _prepare(start: Start) -> Opening:
    """As `prepare`, for a shell: it has no conversation and no slash commands, and a bare bar is a pipe."""
    command, rules = start.protocol["commands"][0], start.protocol["arguments"]
    usage = f"{shell_command(start.protocol)} {rules['hint']}".replace("[| ", "['|' ")
    try:
        opening = prepare(start)
    except RefusalError as refusal:
        refusal.hint = usage if refusal.hint == f"/{command} {rules['hint']}" else refusal.hint
        refusal.hint = refusal.hint.replace("in parts: /", "in parts: rebut run ")
        if start.words or not isinstance(refusal, NoTargetError):
            raise
    else:
        if opening["target"]["kind"] != "nothing":
            return opening
    raise RefusalError("name what to review", usage)


def _check_terms(ledger: Ledger, terms: Terms) -> None:
    run, edits = ledger.opening["run"], not ledger.opening["hold"] and not ledger.protocol["builds"]
    if ledger.is_final:
        raise RefusalError(f"run {run} is {ledger.status} and cannot go on", "start a new run")
    if ledger.host["session"]:
        raise RefusalError(f"run {run} was started in Claude Code", f"type /rebut resume {run} there")
    if terms.deadline:
        raise RefusalError("a resumed run has its first deadline again", "leave out --deadline")
    if edits and not terms.apply:
        raise RefusalError(f"run {run} was started with --apply", "give --apply again")
    if absent := [name for name in ledger.host["programs"] if name not in terms.commands]:
        option = "--seat-command" if absent[0] == EVERY_SEAT else f"--seat {absent[0]}=CMD"
        raise RefusalError(f"run {run} was started with {option}, and commands are never stored", "give it again")


@contextmanager
def _sole_runner(folder: str) -> Iterator[None]:
    """The lock goes with the process, so a run whose runner was killed can be resumed."""
    with open(os.path.join(folder, "runner.lock"), "wb") as lock:
        if not try_lock(lock):
            raise RefusalError(f"run {os.path.basename(folder)} is still going", "`rebut show` says how far")
        yield
