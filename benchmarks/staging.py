"""A debate, staged through the real hook commands, for benchmarks to time one event of."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from benchmarks.measuring import PYTHON, Command
from rebut.layout import Layout
from rebut.render.hooks import hook_settings

ROOT = Path(__file__).parents[1]
TARGET = "docs/research/plan.md"
Json = dict[str, Any]
_ORDER = re.compile(r"^CALL (Agent|SendMessage) (.*)$", re.MULTILINE)


def sentence(number: int) -> str:
    return f"Requirement {number} says that the service keeps its promise under load, and is checked by a test."


def plan(size: int) -> str:
    """Distinct lines, so that each can be quoted and patched, with a heading every twenty."""
    count = size // (len(sentence(1000)) + 1)
    return "".join(f"## Part {number}\n" if number % 20 == 1 else f"{sentence(number)}\n" for number in range(1, count))


def critiques(count: int, lines: int) -> list[Json]:
    """Spread over the whole target. Every other one gives the wrong line, so its quote must be searched for."""
    numbers = [number - number % 2 for number in range(2, lines - 1, (lines - 3) // count)][:count]
    words = {"severity": "major", "failure": "It falls over under load. " * 10, "falsifier": "Load it. " * 10}
    return [
        {"title": f"Claim {at}", **words, "evidence": {"path": TARGET, "line": at - index % 2, "quote": sentence(at)}}
        for index, at in enumerate(numbers)
    ]


class Stage:
    def __init__(self, folder: Path, text: str, findings: int) -> None:
        self.project, self.state = folder / "project", folder / "state"
        self.text = text
        (self.project / TARGET).parent.mkdir(parents=True)
        (self.project / TARGET).write_text(text, encoding="utf-8")
        self.env = {
            "PATH": f"{Path(PYTHON).parent}{os.pathsep}{os.defpath}",
            "HOME": str(folder),
            "REBUT_STATE_DIR": str(self.state),
            "CLAUDE_PLUGIN_ROOT": str(self._plugin(folder / "plugin", findings)),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "CLAUDE_CODE_SESSION_ID": "bench",
        }

    def hook(self, event: str, **payload: Any) -> Command:
        """The command of hooks.json that Claude Code would run for this event."""
        entries = hook_settings(Layout.PLUGIN)[event]
        entry = next(each for each in entries if re.search(each.get("matcher", ""), payload.get("tool_name", "")))
        payload = {"session_id": "bench", "cwd": str(self.project), "hook_event_name": event, **payload}
        return Command(["sh", "-c", entry["hooks"][0]["command"]], self.project, json.dumps(payload).encode(), self.env)

    def rewinding(self, command: Command) -> Command:
        """The command, set to find the run and the target as they are now each time that it runs."""
        files = [self.project / TARGET, *self.state.glob("projects/*/*/log.jsonl"), *self.state.glob("sessions/*")]
        contents = {path: path.read_bytes() for path in files}

        def rewind() -> None:
            for path in self.state.glob("sessions/*"):
                path.unlink()
            for log in set(self.state.glob("projects/*/*/log.jsonl")) - set(contents):
                shutil.rmtree(log.parent)
            for path, content in contents.items():
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content)

        return command._replace(before=rewind)

    def _plugin(self, root: Path, findings: int) -> Path:
        """The shipped debate, with its cap raised as a project's override would."""
        shutil.copytree(ROOT / "hooks", root / "hooks")
        (root / "plugin").symlink_to(ROOT / "plugin")
        path = root / "hooks/protocols/debate.json"
        protocol = json.loads(path.read_bytes())
        attack = next(step for step in protocol["steps"] if step["id"] == "attack")
        attack["returns"]["fields"]["critiques"]["max"] = findings
        path.write_text(json.dumps(protocol), encoding="utf-8")
        return root


def debate_events(folder: Path, size: int, findings: int) -> dict[str, Command]:
    """Play a debate to its end, and return a repeatable command for each of its events."""
    stage = Stage(folder, plan(size), findings)
    raised = critiques(findings, stage.text.count("\n"))
    events: dict[str, Command] = {}

    def fire(label: str, event: str, **payload: Any) -> str:
        events[label] = stage.rewinding(stage.hook(event, **payload))
        reply = json.loads(events[label].run() or "{}")
        return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def sit(seat: str, orders: str, report: Json, step: str = "") -> str:
        """`step` names a later step, for which the seat is resumed."""
        tool, arguments = next(order for order in _ORDER.findall(orders) if seat in order[1])
        who = f"the {seat} for {step}" if step else f"the {seat}"
        call = {"tool_name": tool, "tool_use_id": seat + step, "tool_input": json.loads(arguments)}
        fire(f"brief {who}", "PreToolUse", **call)
        fire(f"launch {who}", "PostToolUse", **call, tool_response={"agentId": seat, "success": True})
        inside = {"agent_id": seat, "agent_type": "seat"}
        fire(f"guard {who}", "PreToolUse", **inside, tool_name="Read", tool_input={"file_path": TARGET})
        fire(f"check the report of {who}", "SubagentStop", **inside, last_assistant_message=json.dumps(report))
        return fire(f"go on after {who}", "UserPromptSubmit", prompt="<task-notification>")

    responses = [_response(index, each) for index, each in enumerate(raised)]
    checks = [{"id": each["id"], "holds": True, "reason": "It mends it."} for each in responses if "patch" in each]
    orders = fire("open", "UserPromptExpansion", command_name="rebut:debate", command_args=f"{TARGET} | security")
    sit("lens", orders, {"critiques": []})
    orders = sit("adversary", orders, {"critiques": raised})
    orders = sit("defender", orders, {"responses": responses})
    result = sit("adversary", orders, {"checks": checks}, "check-patches")
    if "Edited " + TARGET not in result:
        raise RuntimeError(f"the staged debate did not end with its edits: {result}")
    return events


def _response(index: int, critique: Json) -> Json:
    """A quarter are patches, and half of those hold markup, which takes longer to prove harmless."""
    bound = "`MAX_SESSIONS`" if index % 8 == 0 else "a setting"
    patch = {"old": critique["evidence"]["quote"], "new": f"Requirement {index} is now bounded by {bound}."}
    conceded = {"verdict": "concede-patch", "patch": patch} if index % 4 == 0 else {"verdict": "concede-future"}
    return {"id": f"C{index + 1}", "argument": "That is so. " * 10, **conceded}
