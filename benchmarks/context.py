"""What rebut costs in context and in prompts, read off the requests that the real Claude Code binary makes."""

import json
import re
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import Figure
from tests.support.live import AS_PLUGIN, live
from tests.support.scripted_model import flatten
from tests.support.scripts import REVIEWS, command_for, make_project, script_for

_HOOK_CONTEXT = (
    r"(?s)hook additional context: (.*?)(?:</?system-reminder>|\n\n|\Z)"  # A debate has no blank line in it.
)


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as temporary, patch.dict("os.environ", _isolated(temporary)):
        folder = Path(temporary).resolve()
        idle = _idle_bytes(folder / "with", *AS_PLUGIN) - _idle_bytes(folder / "none")
        reviews = {protocol: _review(folder / protocol, protocol) for protocol in REVIEWS}
    return [
        Figure("context: added to an idle request", idle, "bytes", 2000),
        Figure("context: instructions to the lead in one debate", reviews["debate"][0], "bytes", 4000),
        Figure(
            "context: permission prompts in all the reviews", sum(each[1] for each in reviews.values()), "prompts", 0
        ),
    ]


def _isolated(folder: str) -> dict[str, str]:
    who = {f"GIT_{role}_{part}": "benchmark" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    return {"REBUT_STATE_DIR": f"{folder}/state", **who}


def _idle_bytes(folder: Path, *arguments: str) -> int:
    project = make_project(folder / "project").root
    with live(folder, project, script_for("debate")) as claude:
        claude.headless("Hello.", *arguments)
        return len(json.dumps(claude.of_lead[0].body, ensure_ascii=False).encode())


def _review(folder: Path, protocol: str) -> tuple[int, int]:
    """The bytes of the command's text and of all the referee's words to the lead, result included; and the prompts."""
    project = make_project(folder / "project").root
    with live(folder / "home", project, script_for(protocol)) as claude:
        (folder / "home").mkdir()
        output = claude.headless(command_for(protocol), *AS_PLUGIN, "--permission-mode", "default")
        if claude.result["status"] != "complete":
            raise RuntimeError(claude.result["headline"])
        messages = [flatten(message["content"]) for message in claude.of_lead[-1].body["messages"]]
    told = [text for message in messages for text in re.findall(_HOOK_CONTEXT, message)]
    command = Path(AS_PLUGIN[1], "commands/debate.md").read_text(encoding="utf-8").split("---\n", 2)[2]
    if not any(each.startswith("[rebut] Result") for each in told):
        raise RuntimeError("the referee's words were not found in the lead's requests")
    return len("".join([command, *told]).encode()), len(output["permission_denials"])


if __name__ == "__main__":
    print(*measure(), sep="\n")
