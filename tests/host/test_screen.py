"""What the user sees in a terminal."""

import re

import pytest

from tests.support.live import MANUAL, TEAMS, needs_tmux, wait_until
from tests.support.scripts import PLAN_PATH, command_for, script_for

pytestmark = [pytest.mark.host, needs_tmux]


@pytest.mark.parametrize(("mode", "env"), [((), {}), (MANUAL, TEAMS)], ids=["subagents", "teammates"])
@pytest.mark.smoke
def test_a_debate_shows_its_progress_and_result_and_no_order_or_ticket(start, mode, env):
    claude = start(script_for("debate"), **env)
    with claude.terminal(*mode) as terminal:
        terminal.make_tall()
        terminal.enter(command_for("debate"))
        terminal.sees("rebut: debate — proceed")
        wait_until(lambda: "[rebut] Result:" in claude.of_lead[-1].text)
        screen = " ".join(terminal.screen().split())

    assert re.search(rf"debate of {PLAN_PATH}: at most \d+ calls", screen)
    seats = [call["seat"] for call in claude.result["calls"]]
    assert sorted(re.findall(r"([\w-]+) reported", screen)) == sorted(seats[:-1]), "the verdict stands for the last"
    assert f"L1 (watch, surviving): Nobody sees it fill — {PLAN_PATH}:3" in screen
    assert "Next: /rebut " in screen

    tickets = set(re.findall(r"ticket ([0-9a-f]{6})", claude.of_lead[-1].text))
    assert len(tickets) == len(seats)
    assert [word for word in ("CALL", "ANSWER", "ticket", "Show the user", *tickets) if word in screen] == []
