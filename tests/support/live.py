"""rebut on the real Claude Code binary, with a Script playing the model."""

import json
from contextlib import contextmanager
from dataclasses import dataclass

from rebut_referee.store.folders import state_folder
from tests.support import obedient
from tests.support.claude_host import BINARY, Host
from tests.support.conversation import answer_command, latest_result
from tests.support.scripted_model import call, serve
from tests.support.shared import ROOT

AS_PLUGIN = ("--plugin-dir", str(ROOT))


def model_playing(script, lead=None):
    """`lead(request)` may return a reply in place of the obedient one. A seat's reply may be tool calls or a status."""

    def reply(request):
        if not request.tools:  # The host's own side requests, such as titles.
            return "ok"
        if request.agent_id:
            return obedient.seat(request, lambda step, seat, _: script.reply(step, seat, request.text))
        return (lead and lead(request)) or _obey(request, script)

    return reply


def _obey(request, script):
    calls = [
        call(tool, json.loads(arguments)) for tool, arguments in dict.fromkeys(obedient.CALL.findall(request.news))
    ]
    for step in obedient.ANSWER.findall(request.news)[-1:]:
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
    with serve(model_playing(script, lead)) as (url, requests):
        yield Live(Host(BINARY, home, project, url, {"REBUT_STATE_DIR": state_folder(), **env}), requests)
