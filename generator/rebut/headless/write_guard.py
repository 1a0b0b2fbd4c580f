"""The hook that lets a seat in the shell edit its own paths, and no other.

Permission rules cannot say "only these": a rule of the user's that allows all edits would open every path. Nobody is
there to ask, so if this hook fails, only what the user's own rules allow can be edited.
"""

import json
import shlex
import sys

from rebut_referee.core.data import Json
from rebut_referee.project.bounds import WRITING_TOOLS, Bounds


def with_guard(settings: Json, bounds: Bounds) -> Json:
    """The user's own hooks run too: their rules for Bash and edits may count on them."""
    # Isolated, so that no module in the project can stand in for ours.
    start = f"import sys; sys.path = {sys.path!r}; from {__name__} import main; main()"
    command = shlex.join([sys.executable, "-I", "-c", start, json.dumps(bounds)])
    hook = {"matcher": "|".join(WRITING_TOOLS), "hooks": [{"type": "command", "command": command}]}
    guarded = {**settings, "hooks": {"PreToolUse": [hook]}}
    del guarded["disableAllHooks"]
    return guarded


def main() -> None:
    event = json.load(sys.stdin.buffer)
    why = Bounds(*json.loads(sys.argv[1])).objection(event["cwd"], event["tool_input"])
    decision = {"permissionDecision": "deny" if why else "allow", "permissionDecisionReason": why}
    json.dump({"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}, sys.stdout)
