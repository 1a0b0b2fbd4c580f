"""Ways to get in a seat's way on the real binary, for both hosts."""

import json
import re
from contextlib import contextmanager
from itertools import product

from tests.support.live import model_playing
from tests.support.obedient import BRIEF, seat
from tests.support.scripted_model import call, serve
from tests.support.scripts import PLAN, PLAN_PATH, critique, opinion
from tests.support.shared import ROOT

NO_RETRIES = {"CLAUDE_CODE_MAX_RETRIES": "0"}


def impatient_role():
    """The reviewer's role, as a project's own, with two turns."""
    role = (ROOT / "plugin/specs/roles/devils-advocate.md").read_text(encoding="utf-8")
    return {".rebut/roles/devils-advocate.md": re.sub(r"maxTurns: \d+", "maxTurns: 2", role)}


@contextmanager
def account_without(model, script):
    """An API that has no such model. Yields the settings that lead to it."""
    play = model_playing(script)

    def reply(request):
        if model in request.body["model"]:
            return 404
        if request.agent_id or not BRIEF.search(request.text):
            return play(request)
        return seat(request, lambda step, name, _: script.reply(step, name, request.text))

    with serve(reply) as (url, _):
        yield {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_MODEL": "sonnet", **NO_RETRIES}


class CompactedSeat:
    """A reviewer that reads until it is compacted, reports a finding from its summary, and later leaves it out."""

    _LAST_LINE = "The plan ends with this line."

    def __init__(self, project):
        # Longer than the 10,000 characters that Claude Code allows a hook's added context.
        (project / PLAN_PATH).write_text(PLAN + "More of the plan, at some length.\n" * 400 + self._LAST_LINE)
        for number, each in product(range(1, 5), "abc"):
            (project / f"long-{number}-{each}.txt").write_text("Words that fill the context, line after line.\n" * 1000)
        self._project = project
        self._reads = 0
        self._had_lost_it = False
        self._briefed_again = ""

    @contextmanager
    def api(self):
        with serve(self._reply) as (url, _):
            yield {"ANTHROPIC_BASE_URL": url, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "3"}

    def _reply(self, request):
        if "Agent" in request.tools or not request.tools:
            return model_playing(None)(request)
        if "Tool calls will be rejected" in request.text:
            return "<summary>I was reviewing a plan.</summary>"
        if "this is your brief again" in request.news:
            self._briefed_again = request.news
            return json.dumps(opinion())
        if "I was reviewing a plan." in request.text:
            self._had_lost_it = self._LAST_LINE not in request.text
            return json.dumps(opinion(critique(severity="advisory")))
        self._reads += 1
        return [call("Read", {"file_path": str(self._project / f"long-{self._reads}-{each}.txt")}) for each in "abc"]

    def check(self, result):
        assert self._had_lost_it
        assert self._LAST_LINE in self._briefed_again
        assert [finding["title"] for finding in result["findings"]] == ["The map grows without bound"]
        assert result["reasons"] == []
