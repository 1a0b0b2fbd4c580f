import os
import time
from pathlib import Path

import pytest

from rebut_referee.store.folders import new_run_folder, prune
from rebut_referee.store.sessions import Session
from tests.support.installs import tree
from tests.support.repos import Repo

NEXT_YEAR = time.time() + 365 * 86400


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("REBUT_STATE_DIR", str(tmp_path))
    return Repo(tmp_path)


def test_the_users_own_old_files_in_the_state_folder_stay(state):
    state.write(
        {
            "sessions/notes.txt": "mine",
            "sessions/empty.txt": "",
            "sessions/admin.user": "mine",
            "sessions/tabs.json": '{"version": 1, "tabs": []}',
            "projects/site/2020/log.jsonl": "{}\n",
            "projects/site/20200101-000000-0000/log.jsonl": "{}\n",
            "projects/0123456789abcdef/drafts/log.jsonl": "{}\n",
        }
    )
    (state.root / "projects/fedcba9876543210").symlink_to("site")
    before = tree(state.root)
    prune(NEXT_YEAR)
    assert tree(state.root) == before


@pytest.mark.parametrize("log", ["log.jsonl", "log.jsonl.new", None])
def test_a_run_expires_even_if_its_log_was_never_finished(state, log):
    folder = Path(new_run_folder("/project", time.time()))
    if log:
        (folder / log).write_text('{"run":')
    prune(time.time())
    assert folder.exists()
    prune(NEXT_YEAR)
    assert not folder.exists()


def test_a_run_is_as_young_as_its_last_event(state):
    folder = Path(new_run_folder("/project", 0))
    (folder / "log.jsonl").write_text("{}\n")
    os.utime(folder, (0, 0))
    prune(time.time())
    assert folder.exists()


def test_every_marker_of_ours_expires(state):
    Session("a", "plugin").mark(awaiting="debate")
    Session("a", "plugin").mark(run="/run")
    Session("a", "user").is_first_to_hear("start", time.time())
    state.write({"sessions/b.project.4242": ""})
    prune(time.time())
    assert len(os.listdir(state.root / "sessions")) == 4
    prune(NEXT_YEAR)
    assert os.listdir(state.root / "sessions") == []
