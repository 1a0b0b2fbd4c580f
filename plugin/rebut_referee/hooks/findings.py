"""/rebut show and /rebut dismiss. The referee answers them itself, so the model has no part in a dismissal."""

from __future__ import annotations

import os

from rebut_referee.core.data import Json
from rebut_referee.core.dossier import dossier, finding_named
from rebut_referee.core.flow import Flow
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.core.result import result_without_diffs
from rebut_referee.core.summary import summary
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.event import Event, display
from rebut_referee.project.arguments import joined, read_arguments, split_words
from rebut_referee.runs.dismissing import dismiss, reinstate
from rebut_referee.runs.run import Run
from rebut_referee.runs.showing import later_notes, to_show
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger

_DISMISSING = "/rebut dismiss ID WHY [--share] [--run RUN], or /rebut dismiss ID --undo"
_DISMISS_RULES: ArgumentRules = {
    "hint": _DISMISSING,
    "target": [],
    "options": {"share": {"bare": True}, "undo": {"bare": True}, "run": {}, "why": {}},
}


def show(event: Event, raw: str) -> Json:
    folder, name = to_show(event.project, [word for word in raw.split() if word != "--run"], own_last_run(event))
    result = result_without_diffs(Flow(read_ledger(folder)))
    if name:
        return display(dossier(finding_named(result["findings"], name, result["run"]), result["findings"]))
    result["notes"] += later_notes(folder)
    return display(summary(result))


def on_dismiss(event: Event, raw: str) -> Json:
    typed = split_words(raw)
    words, options = read_arguments(typed, _DISMISS_RULES, lambda _: False, lambda word: word is typed[0])
    why, undo = options["why"] or joined(words[1:]), options["undo"] is not None
    if not words or undo == bool(why):
        raise RefusalError("name a finding, and say why it should not block", _DISMISSING)
    finding = words[0].text.rstrip(",:")
    own = None if options["run"] else own_last_run(event)
    with Run(own or find_run(event.project, options["run"])) as run:
        said = reinstate(run, finding) if undo else dismiss(run, finding, why, share=options["share"] is not None)
    return display("\n".join(said))


def own_last_run(event: Event) -> str | None:
    folder = event.session.last_run()
    return folder if folder and os.path.isdir(folder) else None
