"""A crash between the writes of an edit to two files."""

import os

import pytest

from rebut_referee.project import disk
from tests.properties.fuse import Killed
from tests.support.conversation import Conversation
from tests.support.scripts import PATCH, PLAN, PLAN_PATH, SPIKE_SPEC, script_for

SPEC_PATH = "docs/spikes.md"
COMMAND = f"/council {PLAN_PATH} {SPEC_PATH} --mode change"
EDITED = [PLAN.replace(PATCH["old"], PATCH["new"]), SPIKE_SPEC.replace("5 ms", "9 ms")]


@pytest.fixture
def talk(project):
    patches = [{"id": "F1", "patch": patch} for patch in (PATCH, {"old": "under 5 ms", "new": "under 9 ms"})]
    return Conversation(project, script_for("council", write={"patches": patches}))


def killed_half_way(talk, line):
    write = disk.write

    def write_and_die(*arguments):
        write(*arguments)
        raise Killed

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(disk, "write", write_and_die)
        talk.run(line)


def state(talk):
    texts = [(talk.project / path).read_text() for path in (PLAN_PATH, SPEC_PATH)]
    return texts, [edit["state"] for edit in talk.result["edits"]]


def test_the_next_hook_finishes_the_edit_even_if_the_user_has_moved_on(talk):
    killed_half_way(talk, COMMAND)
    assert state(talk) == ([EDITED[0], SPIKE_SPEC], ["planned", "planned"])
    talk.type("What time is it?")
    assert state(talk) == (EDITED, ["applied", "applied"])


@pytest.mark.parametrize(
    ("command", "protocol", "cleared_by"),
    [(COMMAND, "council", "/rebut status"), (f"/auto-review {PLAN_PATH}", "auto-review", f"/auto-review {PLAN_PATH}")],
    ids=["an edit", "a status"],
)
def test_a_temporary_file_left_by_a_kill_is_removed_and_no_other(repo, command, protocol, cleared_by):
    def die(*_):
        raise Killed

    def replace(source, target, real=os.replace):
        return die() if source.endswith(".tmp") else real(source, target)

    other = repo.root / "docs/research/.rebut-of-another-file.tmp"
    repo.write({PLAN_PATH: f"---\nstatus: planning\n---\n{PLAN}", str(other): ""})
    talk = Conversation(repo.root, script_for(protocol))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(os, "replace", replace)
        patch.setattr(os, "unlink", die)
        talk.run(command)
    assert len(list(repo.root.rglob(".rebut-*.tmp"))) == 2
    talk.type(cleared_by)
    assert list(repo.root.rglob(".rebut-*.tmp")) == [other]


def test_an_undo_is_finished_too(talk):
    talk.run(COMMAND)
    killed_half_way(talk, "/rebut undo")
    talk.type("/rebut status")
    assert state(talk) == ([PLAN, SPIKE_SPEC], ["undone", "undone"])


def test_the_written_half_is_taken_out_if_the_other_file_has_changed(talk, repo):
    killed_half_way(talk, COMMAND)
    repo.write({SPEC_PATH: "Mine.\n"})
    talk.stop()
    assert state(talk) == ([PLAN, "Mine.\n"], ["kept", "kept"])
    why = f"the writing was cut off, and {SPEC_PATH} has changed meanwhile; check it against the diff"
    assert talk.result["edits"][0]["why"] == why
