"""What the user sees of an edit, and what is left in the file when they quit half-way."""

import pytest

from tests.support.live import MANUAL, Held, needs_tmux, wait_until
from tests.support.protocols import read
from tests.support.scripts import PLAN, PLAN_PATH, command_for, script_for

pytestmark = [pytest.mark.host, needs_tmux]


def test_the_diff_is_on_the_screen_and_quitting_the_next_run_leaves_the_file_as_it_was(start, repo, project):
    repo.write({PLAN_PATH: f"---\nstatus: planning\n---\n{PLAN}"})
    held = Held({"send_back": []})
    claude = start(script_for("auto-review", reconcile=({"send_back": []}, held)))
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(command_for("auto-review"))
        terminal.sees("+- [ ] 1.2 Expire entries")
        reviewed = read(project)
        terminal.enter(command_for("auto-review"))
        held.wait()
        assert "status: auto-review" in read(project)

        def has_quit():
            terminal.tmux("send", "C-c")
            return not terminal.screen()

        wait_until(has_quit)
    held.released.set()
    assert read(project) == reviewed
