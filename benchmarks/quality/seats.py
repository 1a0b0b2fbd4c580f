"""What answers a brief: a seat command, or Claude Code. Every brief is kept, so that it can be measured."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import click

from rebut.headless.confinement import seat_settings


class Seats(NamedTuple):
    command: str | None
    model: str
    """Of the baseline and the judge, on Claude Code. A protocol names its own."""
    budget: float | None

    def ask(self, brief: str, project: Path, folder: Path) -> str:
        """One call, with no protocol around it."""
        environment = self.environment(folder)
        command = self.command or shlex.join(self._claude(project))
        done = subprocess.run(
            ["/bin/sh", "-c", _keeping_briefs(command, folder)],
            input=brief,
            cwd=project,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode or not done.stdout.strip():
            said = (done.stderr or done.stdout).strip()[-300:]
            raise click.ClickException(f"the seat gave no reply, and exited with status {done.returncode}. {said}")
        return done.stdout

    def environment(self, folder: Path) -> dict[str, str]:
        """`folder` is OUTPUT/CASE/REVIEWER. With its own state, no run remembers another."""
        return {
            **os.environ,
            "REBUT_STATE_DIR": str(folder / "state"),
            "QUALITY_CASE": folder.parent.name,
            "QUALITY_REVIEWER": folder.name,
        }

    def for_rebut(self, folder: Path) -> tuple[list[str], dict[str, str]]:
        """The options and the environment that put these seats in `rebut run`."""
        environment = self.environment(folder)
        if self.command:
            return ["--seat-command", _keeping_briefs(self.command, folder)], environment
        claude = f'exec {shlex.quote(_find_claude())} "$@"'
        stand_in = folder / "bin/claude"
        stand_in.parent.mkdir(exist_ok=True)
        stand_in.write_text(f'#!/bin/sh\n[ "$1" = -p ] || {claude}\n{_keeping_briefs(claude, folder)}\n')
        stand_in.chmod(0o700)
        environment["PATH"] = f"{stand_in.parent}{os.pathsep}{environment['PATH']}"
        return ["--budget", str(self.budget)] if self.budget else [], environment

    def _claude(self, project: Path) -> list[str]:
        """With the tools and the confinement of a protocol's critic."""
        options = {
            "model": self.model,
            "tools": "Read,Grep,Glob",
            "setting-sources": "user",
            "settings": json.dumps(seat_settings(str(project))),
            "permission-mode": "dontAsk",
            "max-budget-usd": self.budget,
        }
        given = [f"--{name}={value}" for name, value in options.items() if value]
        return [_find_claude(), "-p", "--strict-mcp-config", "--disable-slash-commands", *given]


def brief_sizes(folder: Path) -> list[int]:
    return [brief.stat().st_size for brief in folder.glob("brief.*")]


def _keeping_briefs(command: str, folder: Path) -> str:
    pattern = shlex.quote(str(folder / "brief.XXXXXX"))
    return f'brief=$(mktemp {pattern}) && cat > "$brief" && exec < "$brief" || exit\n{command}'


def _find_claude() -> str:
    if binary := shutil.which("claude"):
        return binary
    raise click.ClickException("claude is not on PATH: install Claude Code, or give --seat-command")
