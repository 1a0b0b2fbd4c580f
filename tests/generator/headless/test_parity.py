"""The same reports give the same result through hooks and through `rebut run`."""

import json
import shutil

import pytest

from rebut_referee.store.folders import find_run
from rebut_referee.store.log import Log, read_ledger
from tests.support.conversation import Conversation
from tests.support.headless import shell
from tests.support.scripts import OUTCOMES, REVIEWS, command_for, script_for


def comparable(result):
    """Without the clock, what the seats ran on, and the calls of the lead, which only the shell has a seat for."""
    calls = [(call["step"], call["seat"], call["role"], call["state"]) for call in result["calls"] if call["role"]]
    notes = [note for note in result["notes"] if "cannot vouch" not in note]
    kept = {**result, "calls": calls, "seats": None, "notes": notes, "started": None, "ended": None}
    short_id = result["run"].partition("-")[2]
    return json.loads(json.dumps(kept).replace(result["run"], "RUN").replace(short_id, "RUN"))


def documents(project, run):
    return {str(path.relative_to(project)): path.read_text().replace(run, "RUN") for path in project.rglob("*.md")}


@pytest.mark.parametrize("seats", [pytest.param("claude", marks=pytest.mark.host), "command"])
@pytest.mark.parametrize("protocol", REVIEWS)
def test_the_shell_and_the_hooks_agree(home, project, tmp_path, monkeypatch, protocol, seats):
    twin = shutil.copytree(project, tmp_path / "twin")
    with shell(home, project, script_for(protocol), claude=seats == "claude") as sh:
        options = ["--seat-command", sh.relay] if seats == "command" else []
        done = sh.run(*command_for(protocol)[1:].split(), "--apply", "--format=json", *options)
    from_shell = json.loads(done.stdout)
    seed, begin = read_ledger(find_run(str(project))).opening["seed"], Log.begin
    monkeypatch.setattr(Log, "begin", lambda log, opening: begin(log, {**opening, "seed": seed}))
    from_hooks = Conversation(twin, script_for(protocol)).run(command_for(protocol))

    assert from_shell["outcome"] == OUTCOMES[protocol], done.stderr
    assert comparable(from_shell) == comparable(from_hooks)
    assert documents(project, from_shell["run"]) == documents(twin, from_hooks["run"])
    assert done.returncode == (0 if from_hooks["clear"] else 1)
