"""rebut on the real Claude Code binary, with a Script playing the model."""

import json
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from rebut_referee.store.folders import run_folders, state_folder
from rebut_referee.store.log import read_ledger
from tests.support import obedient
from tests.support.claude_host import BINARY, Host
from tests.support.conversation import answer_command, latest_result
from tests.support.machines import share_byte_code
from tests.support.scripted_model import call, serve
from tests.support.shared import ROOT

AS_PLUGIN = ("--plugin-dir", str(ROOT))
MANUAL = ("--permission-mode", "default")
FOREGROUND = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
TEAMS = {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
PATIENCE = 120

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")


def wait_until(done):
    deadline = time.monotonic() + PATIENCE
    while not (value := done()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


class Held:
    """A scripted reply that waits until the test lets it go."""

    def __init__(self, reply):
        self.reply, self.reached, self.released = reply, threading.Event(), threading.Event()

    def __call__(self, turn):
        self.reached.set()
        self.released.wait(PATIENCE)
        return self.reply(turn) if callable(self.reply) else self.reply

    def wait(self):
        assert self.reached.wait(PATIENCE), "the seat was never asked"


def model_playing(script, lead=None):
    """`lead(request)` may return a reply in place of the obedient one. A seat's reply may be tool calls or a status."""

    def reply(request):
        if not request.tools:  # The host's own side requests, such as titles.
            return "ok"
        if request.agent_id:
            return obedient.seat(request, lambda step, seat, _: script.reply(step, seat, request.text))
        return (lead and lead(request)) or _obey(request, script)

    return reply


def ordered_calls(orders):
    return [call(tool, arguments) for tool, arguments in obedient.calls_in(orders)]


def _obey(request, script):
    calls = ordered_calls(request.news)
    if any("rebut-read" in str(each["input"]) for each in calls):
        return calls
    if "Ask the user, and answer only after they reply" in request.news:
        return calls or "May I go on?"
    has_read = "rebut-read" in json.dumps(request.last_said)
    for step in obedient.ANSWER.findall(request.text if has_read else request.news)[-1:]:
        calls.append(call("Bash", {"command": answer_command(script.reply(step, "lead", request.news))}))
    return calls or "Noted."


@dataclass
class Live:
    host: Host
    requests: list

    def headless(self, prompt, *arguments):
        done = self.host.run("-p", prompt, "--output-format", "json", *arguments, timeout=180)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def run(self, prompt, *arguments):
        """Headless, from the plugin, in manual mode unless told otherwise."""
        return self.headless(prompt, *AS_PLUGIN, *MANUAL, *arguments)

    def terminal(self, *arguments):
        return self.host.terminal(*AS_PLUGIN, *arguments)

    def permit(self, **rules):
        """The user's own allow, ask and deny rules."""
        folder = self.host.home / ".claude"
        folder.mkdir(exist_ok=True)
        (folder / "settings.json").write_text(json.dumps({"permissions": rules}))

    @property
    def ledger(self):
        """The latest run's, or None."""
        return next(map(read_ledger, run_folders(str(self.host.project))), None)

    @property
    def transcript(self):
        """The lead's, where there has been one conversation."""
        return next((self.host.home / ".claude/projects").glob("*/*.jsonl")).read_text(encoding="utf-8")

    def agents_of(self, step):
        return list(dict.fromkeys(request.agent_id for request in self.of_step(step)))

    @property
    def result(self):
        return latest_result(self.host.project)

    def of_step(self, step):
        """The requests of the seats whose latest brief is for this step."""
        briefed = ((request, obedient.BRIEF.findall(request.text)) for request in self.requests if request.agent_id)
        return [request for request, briefs in briefed if briefs and briefs[-1][1] == step]

    @property
    def of_lead(self):
        return [request for request in self.requests if request.tools and not request.agent_id]


@contextmanager
def live(home, project, script, lead=None, **env):
    share_byte_code(home)
    with serve(model_playing(script, lead)) as (url, requests):
        yield Live(Host(BINARY, home, project, url, {"REBUT_STATE_DIR": state_folder(), **env}), requests)
