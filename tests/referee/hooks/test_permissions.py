"""Hooks run outside the user's permissions, so the referee holds itself in."""

import json
import os
import subprocess
import sys

import pytest

from rebut_referee.store.folders import state_folder
from tests.support.conversation import Conversation
from tests.support.repos import Repo
from tests.support.scripts import PLAN, PLAN_PATH, critique, quote, script_for
from tests.support.shared import ROOT

DEBATE = f"/debate {PLAN_PATH} | security"

_AUDITED_DEBATE = """
import json, os, sys
from pathlib import Path
from tests.support.conversation import Conversation
from tests.support.scripts import critique, quote, script_for

touched = set()
def audit(event, arguments):
    if event == "open" and isinstance(arguments[0], str) and not arguments[0].endswith((".py", ".pyc")):
        touched.add(("write" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "read", os.path.abspath(arguments[0])))
    if event == "os.rename":
        touched.add(("write", arguments[1]))

cited = [quote("SECRET=hunter2", 1, path) for path in (".env", "../outside.txt", "link.txt")]
cited.append(quote("Each store must answer", 3, "docs/spikes.md"))
lens = {"critiques": [critique(evidence=each) for each in cited]}
conversation = Conversation(Path(sys.argv[1]), script_for("debate", lens_review=lens))
sys.addaudithook(audit)
result = conversation.run(sys.argv[2])
print(json.dumps([sorted(touched), [each["verified"] for each in result["findings"] if each["seat"] == "lens"]]))
"""


def test_the_referee_opens_only_the_projects_files_and_its_own_and_no_secret(project, home):
    for path in (project / ".env", project.parent / "outside.txt"):
        path.write_text("SECRET=hunter2\n")
    (project / "link.txt").symlink_to(project.parent / "outside.txt")
    output = subprocess.check_output([sys.executable, "-B", "-c", _AUDITED_DEBATE, project, DEBATE], cwd=ROOT)
    touched, verified = json.loads(output)
    ours = (state_folder(), str(ROOT / "hooks"), str(home / ".claude/projects"), os.devnull)
    seen = {(how, os.path.relpath(path, project)) for how, path in touched if not path.startswith(ours)}
    # Each file's first line is read, to tell whether it is a secret.
    assert {each for each in seen if not each[1].startswith("docs/research/.rebut-")} == {
        *(("read", path) for path in Repo(project).git("ls-files", ":!*.py").split("\n")),
        ("write", PLAN_PATH),
    }
    assert verified == [False] * 3 + [True]


@pytest.mark.parametrize("path", ["CLAUDE.md", ".claude/notes.md", ".rebut/notes.md", "docs/research/CLAUDE.md"])
def test_protected_files_are_never_edited_even_on_request(repo, path):
    repo.write({path: PLAN, ".rebut/config.json": '{"edit_roots": ["."]}'})
    script = script_for(
        "debate", attack={"critiques": []}, lens_review={"critiques": [critique(evidence=quote(path=path))]}
    )
    conversation = Conversation(repo.root, script)
    assert [edit["state"] for edit in conversation.run(f"/debate {path} | cost")["edits"]] == ["kept"]
    assert "the referee never edits" in json.dumps(conversation.type("/rebut apply").raw)
    assert (repo.root / path).read_text() == PLAN


def test_a_target_that_changed_meanwhile_is_left_as_the_user_made_it(project):
    conversation = Conversation(project, script_for("debate"))
    conversation.type(DEBATE)
    (project / PLAN_PATH).write_text(PLAN + "Mine.\n")
    result = conversation.play()
    assert (result["edits"][0]["state"], result["target"]["changed"], result["clear"]) == ("kept", [PLAN_PATH], False)
    assert (project / PLAN_PATH).read_text() == PLAN + "Mine.\n"


@pytest.mark.parametrize("kind", ["deny", "ask"])
def test_a_target_under_the_users_edit_rule_is_not_written_until_they_apply(repo, project, kind):
    repo.write({".claude/settings.json": json.dumps({"permissions": {kind: ["Edit(docs/research/**)"]}})})
    conversation = Conversation(project, script_for("debate"))
    [edit] = conversation.run(DEBATE)["edits"]
    assert (edit["why"], (project / PLAN_PATH).read_text()) == ("one of your Edit rules covers the target", PLAN)
    conversation.type("/rebut apply")
    assert conversation.result["edits"][0]["state"] == "applied"


def test_plan_mode_keeps_edits_as_a_diff(project):
    result = Conversation(project, script_for("debate"), mode="plan").run(DEBATE)
    assert (result["edits"][0]["state"], result["edits"][0]["why"]) == ("kept", "Claude Code is in plan mode")
    assert (project / PLAN_PATH).read_text() == PLAN


@pytest.fixture
def seated(project):
    conversation = Conversation(project, script_for("debate"))
    conversation.type(DEBATE)
    conversation.obey()
    return lambda tool, **arguments: conversation.seat_calls(conversation.working[0], tool, **arguments).decision


@pytest.mark.parametrize("tool", ["Write", "Edit", "Bash", "Agent", "SendMessage", "mcp__server__tool"])
def test_a_reviewing_seat_is_denied_tools_that_act(seated, tool):
    assert seated(tool, file_path=PLAN_PATH, command="true") == "deny"


@pytest.mark.parametrize("tool", ["Read", "Grep", "WebFetch"])
def test_a_seats_reading_is_left_to_the_users_permissions(seated, tool):
    assert seated(tool, file_path="calc.py") is None


def test_a_seat_cannot_reach_logs_or_transcripts(seated, home, project):
    (project / "shortcut").symlink_to(state_folder())
    attempts = [
        seated("Read", file_path=f"{state_folder()}/projects/x/log.jsonl"),
        seated("Read", file_path="shortcut/projects"),
        seated("Grep", pattern="critiques", path=str(home)),
        seated("Grep", pattern="critiques", path="~/.claude/projects"),
        seated("Glob", pattern=f"{home}/.claude/**/*.jsonl"),
    ]
    assert attempts == ["deny"] * 5
