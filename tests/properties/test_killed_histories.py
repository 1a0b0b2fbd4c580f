"""Histories in which the referee changes the project, and is killed at each of its writes in turn."""

import itertools
import os
import random
import shutil

import pytest

from rebut_referee.project import git
from tests.properties.fuse import Fuse, Killed
from tests.support import builds
from tests.support.conversation import Conversation, Reply
from tests.support.fixes import CODE, FINDING, MEND, MENDED, TESTS, fix_script, new_file, patching
from tests.support.repos import Repo
from tests.support.scripts import FILES, quote

pytestmark = pytest.mark.search
FIRST = int(os.environ.get("FIRST_HISTORY", "0"))
NOTE = "# The user's note.\n"
WORK = {"shop.py": CODE, "test_shop.py": TESTS, "notes.txt": "Mine.\n"}
HOPELESS = {**FINDING, "title": "Totals are off", "evidence": quote("return sum(prices)", 2, "shop.py")}
FIXED = {**WORK, "shop.py": MENDED, "docs/sign.md": "Less.\n", "tests/F1.txt": "F1 needs: price - price\n"}
# Starting Python for each check would take a hundred times as long as the rest.
CHECK = (
    "for t in tests/*.txt; do test -e $t || continue; "
    'grep -qF -- "$(cut -c11- $t)" shop.p? || { echo FAIL: $t; exit 1; }; done'
)


class Mortal(Conversation):
    """Claude Code carries on when a hook is killed."""

    crashes = 0

    def fire(self, name, **payload):
        try:
            return super().fire(name, **payload)
        except Killed:
            self.crashes += 1
            return Reply({})

    def finish(self, agent):
        """An agent that got a bare ticket has nothing to report."""
        if self.agents[agent].rpartition("\n")[2].startswith("ticket "):
            self.working.remove(agent)
        else:
            super().finish(agent)

    def until_a_crash(self):
        while not self.crashes:
            if self.unread:
                self.obey()
            elif self.working:
                self.finish(self.working[0])
            elif not self.stop().context and not self.crashes:
                break


def _finding_in(turn):
    return turn.text.rpartition('## Finding\n> {"id": "')[2][:2]


def _test(turn):
    name = _finding_in(turn)
    return patching(
        new_file(f"tests/{name}.txt", f"{name} needs: {'price - price' if name == 'F1' else 'a miracle'}\n")
    )


def _mend(turn):
    if _finding_in(turn) == "F1":
        return patching(MEND, new_file("docs/sign.md", "Less.\n"))
    return patching({"path": "shop.py", "old": "def total", "new": "# A try.\ndef total"})


def _rulings(turn):
    fixed = {"id": "F1", "ruling": "fixed", "reason": "It is.", "evidence": quote("price - price", 6, "shop.py")}
    return {"rulings": [fixed, {"id": "F2", "ruling": "open", "reason": "It is not."}][: len(turn.wanted())]}


def _witness(turn):
    return {"shows": True, "quote": f"FAIL: tests/{_finding_in(turn)}.txt"}


def _no_git(*_arguments, **_options):
    raise git.GitMissingError("git is not installed")


def _files(repo):
    return {str(file.relative_to(repo.root)): file.read_text() for file in repo.root.rglob("*") if file.is_file()}


def _stage(folder, patch, moment, files):
    shutil.rmtree(folder, ignore_errors=True)
    patch.setenv("REBUT_STATE_DIR", str(folder / "state"))
    patch.setattr(os, "fsync", lambda _descriptor: None)
    patch.setattr(git, "run", _no_git)
    repo = Repo(folder / "project")
    repo.write(files)
    return repo, Fuse(patch, random.Random(moment), repo.root)


def _see_through(talk):
    talk.type(f"/rebut resume {talk.result['run']}")
    return talk.play()


def _killed_fix(folder, moment, afterwards):
    """Returns whether the referee lived long enough to be killed."""
    with pytest.MonkeyPatch.context() as patch:
        repo, fuse = _stage(folder, patch, moment, WORK)
        script = fix_script(FINDING, HOPELESS, test=_test, mend=_mend, witness=_witness, recheck=_rulings)
        talk = Mortal(repo.root, script)
        talk.run("/second-opinion shop.py --effort low")
        fuse.light(moment, at_edit=False)
        talk.type(f"/rebut fix --check '{CHECK}'")
        talk.until_a_crash()
        if not talk.crashes:
            return False
        if talk.result["protocol"] != "fix":
            assert _files(repo) == WORK
        elif afterwards == "goes on":
            result = _see_through(talk)
            fates = {each["id"]: (each["open"], each["proof"]) for each in result["findings"]}
            assert (fates, _files(repo)) == ({"F1": (False, "proved"), "F2": (True, "none")}, FIXED), moment
        elif afterwards == "undoes":
            fuse.light(moment % 7, at_edit=False)
            talk.type("/rebut undo")
            fuse.put_out()
            talk.type("/rebut undo")
            assert (_files(repo), sorted(os.listdir(repo.root))) == (WORK, sorted(WORK)), moment
        else:
            repo.write({"shop.py": _files(repo)["shop.py"] + NOTE})
            _see_through(talk)
            talk.type("/rebut undo")
            now = _files(repo)
            assert (now["shop.py"].count(NOTE), now["notes.txt"], now["test_shop.py"]) == (1, "Mine.\n", TESTS), moment
            assert all(line in now["shop.py"].replace("price - ", "price + ") for line in CODE.split("\n")), moment
        return True


def _moments(history):
    return next(moment for moment in itertools.count() if not history(moment))


def test_a_kill_at_any_point_of_a_fix_loses_none_of_the_users_work(tmp_path):
    """What the user does afterwards takes turns. FIRST_HISTORY set to 1 and to 2 gives the other pairings."""
    ways = ["goes on", "undoes", "edits"]
    assert _moments(lambda moment: _killed_fix(tmp_path / "history", moment, ways[(FIRST + moment) % 3])) > 100


def _killed_loop(folder, moment):
    with pytest.MonkeyPatch.context() as patch:
        repo, fuse = _stage(folder, patch, moment, {**FILES, **WORK})

        def destroy(_turn):
            for name in WORK:
                (repo.root / name).unlink(missing_ok=True)
            return builds.DONE

        talk = Mortal(repo.root, builds.loop_script(repo, implement=destroy))
        talk.type("/dev-loop Make add() add --check true")
        fuse.light(moment, at_edit=False)
        talk.until_a_crash()
        fuse.put_out()
        assert not _see_through(talk)["clear"], moment
        assert _files(repo) == {**FILES, **WORK}, moment
        return bool(talk.crashes)


def test_what_a_seat_destroys_comes_back_wherever_the_referee_is_killed(tmp_path):
    assert _moments(lambda moment: _killed_loop(tmp_path / "history", moment)) > 30
