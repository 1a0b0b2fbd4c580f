"""A kill is played by raising before a call that changes the disk, and before every later one."""

import itertools
import os
from contextlib import suppress
from functools import partial

import pytest

from rebut.install.diff import diff
from rebut.install.planner import plan_install, plan_uninstall
from rebut.install.site import project_site
from rebut.sources.diagnostics import SourceError
from rebut_referee.errors import RefusalError
from tests.support.installs import FILES, HOOKS, NEXT_FILES, NEXT_HOOKS, install, put, tree, uninstall, upgrade
from tests.support.repos import make_repo

DISK_CALLS = [(os, "rename"), (os, "replace"), (os, "unlink"), (os, "rmdir"), (os, "mkdir"), (os, "fchmod")]


class Killed(BaseException):
    pass


def killed_at(cut, run):
    """Says whether the run got as far as that call."""
    calls = itertools.count()

    def counted(real):
        def call(*args, **kwargs):
            if next(calls) >= cut:
                raise Killed
            return real(*args, **kwargs)

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for owner, name in DISK_CALLS:
            patch.setattr(owner, name, counted(getattr(owner, name)))
        run()
        return False
    return True


def bare(project):
    project.mkdir(exist_ok=True)


def lived_in(project):
    put(project, "settings.json", '{\r\n\t"hooks": { }\r\n}')
    put(project, "commands/debate.md", "mine\n")
    put(project, "skills/old/SKILL.md", "mine too")


FORCED = partial(install, force=True, teams=True)
LIVES = {"install": [FORCED], "upgrade": [FORCED, upgrade], "uninstall": [FORCED, uninstall]}


@pytest.mark.parametrize("then", ["the same", "uninstall"])
@pytest.mark.parametrize("life", LIVES)
@pytest.mark.parametrize("start", [bare, lived_in])
def test_a_kill_at_any_point_is_mended_or_undone_by_the_next_run(tmp_path, start, life, then):
    *earlier, last = LIVES[life]
    start(tmp_path / "whole")
    for run in LIVES[life] if then == "the same" else []:
        run(tmp_path / "whole")
    for cut in itertools.count():
        start(project := tmp_path / str(cut))
        for run in earlier:
            run(project)
        if not killed_at(cut, partial(last, project)):
            break
        mending = (last if then == "the same" else uninstall)(project)
        assert (mending.kept, tree(project)) == ([], tree(tmp_path / "whole")), f"cut {cut}"
    assert cut > 10


@pytest.mark.parametrize("start", [bare, lived_in])
def test_the_dry_runs_patch_gives_the_files_that_the_real_run_gives(tmp_path, start):
    real, patched = tmp_path / "real", make_repo(tmp_path / "patched")
    start(real)
    start(patched.root)
    site = project_site(real)
    for plan, run in [
        (partial(plan_install, site, FILES, HOOKS, force=True, teams=True), FORCED),
        (partial(plan_install, site, NEXT_FILES, NEXT_HOOKS), upgrade),
        (partial(plan_uninstall, site), uninstall),
    ]:
        before = tree(real)
        patched.git("apply", stdin=diff(plan()).encode("utf-8"))
        assert tree(real) == before
        run(real)
        assert tree(patched.root) == tree(real)


def test_a_diff_sends_no_escape_to_the_terminal(tmp_path):
    patch = diff(plan_install(project_site(tmp_path), {"commands/a.md": b"\x1b[2J\n"}, {}))
    assert "+\\x1b[2J\n" in patch


@pytest.mark.parametrize("run", [upgrade, uninstall])
def test_read_only_settings_stop_the_run_before_it_changes_anything(tmp_path, run):
    install(tmp_path)
    (tmp_path / ".claude/settings.json").chmod(0o444)
    before = tree(tmp_path)
    with pytest.raises(PermissionError, match=r"read-only.*settings\.json"):
        run(tmp_path)
    assert tree(tmp_path) == before


def test_settings_keep_their_hard_link_and_their_owner(tmp_path):
    settings = put(tmp_path, "settings.json", "{}")
    os.link(settings, tmp_path / "dotfile")
    owner = 4242 if os.geteuid() == 0 else os.geteuid()
    os.chown(settings, owner, -1)
    install(tmp_path)
    assert "hooks" in (tmp_path / "dotfile").read_text()
    (tmp_path / "dotfile").unlink()
    upgrade(tmp_path)
    assert settings.stat().st_uid == owner


def test_a_manifest_that_is_a_link_is_not_written_through(tmp_path):
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/rebut-manifest.json").symlink_to("../elsewhere")
    with suppress(RefusalError, SourceError):
        install(tmp_path)
    assert not (tmp_path / "elsewhere").exists()
