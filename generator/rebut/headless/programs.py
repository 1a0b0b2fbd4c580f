"""A seat on a program of the user's choice. It remembers nothing, so each start is told everything."""

import json
import os
import re
import shutil
import tempfile
from itertools import pairwise
from pathlib import Path

from rebut.headless.processes import run_process
from rebut_referee.core.data import Json
from rebut_referee.core.events import Launch, Usage
from rebut_referee.core.exhibits import exhibit
from rebut_referee.speakers import Reply, SeatDiedError, with_role
from rebut_referee.text import one_line

_BEFORE_A_MODEL = ("-m", "--model", "run")


class ProgramSeat:
    def __init__(self, command: str, project: str, role_prompt: str, report_schema: Json) -> None:
        self.call: Launch = {"program": program_label(command, project)}
        self.usage: Usage = {}
        self._command = command
        self._project = project
        self._role_prompt = role_prompt
        self._report_schema = report_schema
        self._told: list[str] = []

    async def say(self, message: str) -> Reply:
        self._told.append(message if self._told else with_role(message, self._role_prompt))
        with tempfile.TemporaryDirectory(prefix="rebut-") as folder:
            schema = Path(folder, "report.schema.json")
            schema.write_text(json.dumps(self._report_schema), encoding="utf-8")
            told = "\n\n".join(self._told) + "\n"
            env = {"REBUT_REPORT_SCHEMA": str(schema)}
            done = await run_process(["/bin/sh", "-c", self._command], told, self._project, env)
        if done.failure:
            raise SeatDiedError(f"its program {done.failure}", done.last_words)
        self._told.append(exhibit("You replied", done.stdout))
        return Reply(done.stdout)


def program_label(command: str, project: str) -> str:
    """Only the words that name a program, a file or a model: any other may be a secret."""
    words = re.findall(r"""[^\s'"|;&()<>]+""", command.replace("--model=", "--model "))
    shown: list[str] = []
    for before, word in pairwise(["", *words]):
        path = os.path.expanduser(word)
        if shutil.which(path) or os.path.isfile(os.path.join(project, path)):
            shown.append(os.path.basename(word))
        elif before in _BEFORE_A_MODEL and re.fullmatch(r"\w[\w.:/-]*", word):
            shown += [before, word]
    return one_line(" ".join(shown), 80).replace("`", "'") or "a shell command"
