"""A seat on a program of the user's choice. It remembers nothing, so each start is told everything."""

import os
import re
import shutil
from itertools import pairwise

from rebut.headless.processes import run_process
from rebut.headless.speakers import SeatDiedError
from rebut_referee.core.data import Json
from rebut_referee.core.exhibits import exhibit
from rebut_referee.text import one_line

_BEFORE_A_MODEL = ("-m", "--model", "run")


class ProgramSeat:
    def __init__(self, command: str, project: str, role_prompt: str, brief: str) -> None:
        self.call: Json = {"program": program_label(command, project)}
        self.usage: Json = {}
        self._command, self._project = command, project
        heading, _, rest = brief.partition("\n\n")
        self._told = [heading, f"# Role\n{role_prompt}", rest]

    async def report(self) -> str:
        done = await run_process(["/bin/sh", "-c", self._command], "\n\n".join(self._told) + "\n", self._project)
        if done.failure:
            raise SeatDiedError(f"its program {done.failure}", done.last_words)
        self._told.append(exhibit("You replied", done.stdout))
        return done.stdout

    async def mend(self, request: str) -> str:
        self._told.append(request)
        return await self.report()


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
