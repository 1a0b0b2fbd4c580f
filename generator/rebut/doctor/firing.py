"""Fire each hook as Claude Code would, in a throw-away project with a throw-away state folder."""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rebut.compiler.library import Library
from rebut.doctor.installs import Install
from rebut.doctor.notes import Note, ok, problem
from rebut.doctor.programs import PATIENCE_SECONDS
from rebut.layout import Files, Layout
from rebut.render.hooks import hook_settings
from rebut_referee.core.data import Json
from rebut_referee.text import one_line

_TRACE = "rebut: the referee answered"
_SESSION = "doctor"
_PLAN = "plan.md"


def fire_hooks(install: Install, files: Files, library: Library) -> Note:
    """The first hook starts a real run, so that the others have one to attend to."""
    hooks = [(name, group) for name, groups in hook_settings(install.layout).items() for group in groups]
    with tempfile.TemporaryDirectory(prefix="rebut-doctor-") as folder:
        stage = _Stage(install, Path(folder).resolve())
        stage.furnish(files)
        for name, group in hooks:
            if fault := stage.fire(group["hooks"][0]["command"], _event(name, group.get("matcher"), install, library)):
                return problem(f"the {name} hook of {install} fails: {one_line(fault, 300)}", install.repair)
    return ok(f"{install} started a trial run, and the referee answered all {len(hooks)} hooks")


def _event(name: str, matcher: str | None, install: Install, library: Library) -> Json:
    event = {"hook_event_name": name, "source": "compact", "prompt": "Go on.", "tool_input": {}}
    if matcher == "Skill":
        return {**event, "tool_name": "Skill", "tool_input": {"skill": "rebut"}}
    if name == "UserPromptExpansion":
        prefix = "rebut:" if install.layout is Layout.PLUGIN else ""
        return {**event, "command_name": prefix + _command_for_a_file(library), "command_args": _PLAN}
    return {**event, "tool_name": "Bash"} if "Tool" in name else event


def _command_for_a_file(library: Library) -> str:
    return next(
        str(protocol.compiled["commands"][0])
        for protocol in library.protocols.values()
        if {"file", "files"} & set(protocol.compiled["arguments"]["target"])
        and not protocol.compiled["arguments"]["options"]
    )


@dataclass(frozen=True)
class _Stage:
    install: Install
    folder: Path

    @property
    def project(self) -> Path:
        return self.folder / "project"

    def furnish(self, files: Files) -> None:
        """Of a project's install only our own files are copied: whatever else a clone holds must not run."""
        self.project.mkdir()
        (self.project / _PLAN).write_text("# A plan\n\nKeep every session in memory.\n", encoding="utf-8")
        for name in files if self.install.layout is Layout.PROJECT else ():
            (self.project / ".claude" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.install.root / name, self.project / ".claude" / name)

    def fire(self, command: str, event: Json) -> str:
        """What went wrong, if anything did."""
        payload = {"session_id": _SESSION, "cwd": str(self.project), "permission_mode": "default", **event}
        try:
            done = subprocess.run(
                ["/bin/sh", "-c", command],
                input=json.dumps(payload),
                cwd=self.project,
                env=self._environment(),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {PATIENCE_SECONDS} seconds"
        if _TRACE not in done.stderr:
            return done.stderr.strip().rpartition("\n")[2] or "the referee did not start"
        started = (self.folder / "state" / "sessions" / f"{_SESSION}.{self.install.layout.value}").exists()
        return "" if started else done.stdout or "no run is open after it"

    def _environment(self) -> dict[str, str]:
        users = self.install.root if self.install.layout is Layout.USER else self.folder / "user"
        return {
            **os.environ,
            "CLAUDE_CODE_SESSION_ID": _SESSION,
            "CLAUDE_CONFIG_DIR": str(users),
            "CLAUDE_PLUGIN_ROOT": str(self.install.root),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "REBUT_STATE_DIR": str(self.folder / "state"),
            "REBUT_TRACE": "1",
        }
