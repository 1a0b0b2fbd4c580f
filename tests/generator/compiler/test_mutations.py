"""Shipped specs, damaged at random. REBUT_MUTATIONS sets how many of each are tried."""

import copy
import json
import os
import re
from random import Random

import pytest
import yaml

from rebut.authoring.explanation import Explanation
from rebut.authoring.rehearsal import briefs_of, opening_for, play
from rebut.compiler.library import load_library
from rebut.shipped import SPECS
from rebut.sources.diagnostics import SourceError
from rebut_referee.core.edits import plan_changes
from rebut_referee.core.entries import journal_entries
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.result import result_of
from rebut_referee.core.verdict import shortfall
from rebut_referee.project.targets import Where
from tests.support.own_specs import shipping_only, spec, write

MUTATIONS = int(os.environ.get("REBUT_MUTATIONS", "12"))
SHIPPED = {path.stem: path.read_text(encoding="utf-8") for path in sorted(SPECS.glob("protocols/*.yaml"))}
STRANGERS = [None, True, False, 0, 3, 2.0, "", "text", "target", "null", "[]", "{}", [], {}, ["x"], {"x": "text"}]


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []:
        yield value, key
        yield from slots(value[key])


def mutate(data, chance):
    everywhere = [(holder, key) for holder, key in slots(data) if holder is not data or key not in ("name", "version")]
    holder, key = chance.choice(everywhere)
    alike = [(other, name) for other, name in everywhere if type(other[name]) is type(holder[key])]
    namesakes = [(other, name) for other, name in alike if name == key]
    other, name = chance.choice(chance.choice([alike, namesakes]))
    match chance.choice(["drop", "drop", "retype", "copy", "copy", "add", "reword"]):
        case "drop":
            del holder[key]
        case "retype":
            holder[key] = copy.deepcopy(chance.choice(STRANGERS))
        case "add" if isinstance(holder, dict) and isinstance(name, str):
            holder[name] = copy.deepcopy(other[name])
        case "reword" if isinstance(holder[key], str) and (words := re.findall(r"[\w.]+", holder[key])):
            holder[key] = holder[key].replace(chance.choice(words), chance.choice(other[name].split() or [""]), 1)
        case _:
            holder[key] = copy.deepcopy(other[name])


def damaged(name, chance):
    """As a protocol of its own, or as changes to the shipped one."""
    data = json.loads(json.dumps(yaml.safe_load(SHIPPED[name])))
    data = {**data, "name": "mine", "command": "mine"}
    data.pop("skill", None)
    if chance.random() < 0.4:
        kept = {"version", "name", "command", "steps", chance.choice(list(data))}
        data = {key: value for key, value in data.items() if key in kept} | {"extends": name}
        data["steps"] = [chance.choice(data["steps"])]
    for _ in range(chance.choice([1, 1, 2])):
        mutate(data, chance)
    return data


def rehearse(library, project, chance):
    protocol = library.protocols["mine"]
    opening = opening_for(library, protocol.compiled, [], Where(str(project), str(project)))
    assert str(Explanation(protocol, library, opening, briefs_of(opening))).startswith("mine: ")
    ledger = Ledger(opening)
    calls = sum(task.kind == "seat" for task, _ in play(ledger, chance, sparseness=0.2))
    stopped, bounds = shortfall(Flow(ledger)), protocol.compiled["calls"]
    assert (0 if stopped else bounds["fewest"]) <= calls <= bounds["most"]
    if not stopped:
        plan_changes(Flow(ledger))
    status = "incomplete" if stopped else "complete"
    ledger.add({"event": "ended", "at": 0, "status": status, "why": stopped, "changed": [], "final": True})
    assert journal_entries(Flow(ledger))
    assert (result_of(ledger)["outcome"] is None) == bool(stopped)


@pytest.mark.parametrize(
    "edit",
    [
        """rewrite: '[{"heading": "Tasks", "body": null}]'""",
        """rewrite: '[{"heading": "Tasks", "body": 3}]'""",
        """rewrite: '[null, {"heading": "Tasks", "body": "B"}]'""",
        """patch: '[{"id": "F1", "patch": {"path": target.path, "old": args.words, "new": 2}}]'""",
        """patch: '[{"id": "F1", "patch": {"path": target.path, "old": 1, "new": "N"}}]'""",
    ],
)
def test_an_edit_whose_items_turn_out_absent_or_odd_does_not_stop_the_referee(here, roles_only, edit):
    write(here, "protocols/mine.yaml", spec(authority="change", edits=f"[{{{edit}}}]"))
    rehearse(load_library(here, roles_only), here, Random(0))


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.search
def test_a_damaged_spec_is_refused_at_a_place_or_else_runs(here, name):
    shipped = shipping_only(here / "shipped", name, *re.findall(r"use: ([\w-]+)\.", SHIPPED[name]))
    ran = seed = 0
    while seed < MUTATIONS or not ran:
        seed += 1
        assert seed < MUTATIONS + 100, "no damaged spec compiles, so the referee is not being tried"
        chance = Random(f"{name} {seed}")
        write(here, "protocols/mine.yaml", damaged(name, chance))
        try:
            library = load_library(here, shipped)
        except SourceError as error:
            assert all(fault.place.line for fault in error.diagnostics)
        else:
            rehearse(library, here, chance)
            ran += 1
