"""The programs that rebut needs on PATH."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from rebut.doctor.notes import Note, ok, problem, warning
from rebut_referee.core.vendors import PACKAGES
from rebut_referee.errors import RefusalError
from rebut_referee.project.config import user_config, user_config_path

TESTED_CLAUDE_CODE = "2.1.358"
TESTED_VENDORS = {"codex": "0.177.3", "gemini": "0.72.0"}
PATIENCE_SECONDS = 60
_OLDEST_PYTHON = (3, 9)


def output_of(*command: str, cwd: Path | None = None) -> str:
    """Empty if the program is absent, fails or hangs."""
    try:
        return subprocess.check_output(
            command,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""


def check_python() -> Note:
    """In the launcher's order."""
    for name in ("python3", "python", "py"):
        version = _version_in(output_of(name, "--version"))
        if _numbers(version) >= _OLDEST_PYTHON:
            return ok(f"the hooks have Python {version}, as {name}")
    return problem(
        "the hooks find no Python 3.9 or later on PATH, as python3, python or py",
        "install one, and start Claude Code from a shell that has it on PATH",
    )


def check_claude_code() -> Note:
    version = _version_in(output_of("claude", "--version"))
    if not version:
        return warning(
            "`claude --version` does not answer, so Claude Code and its plugins were not checked",
            "install Claude Code, or put it on PATH",
        )
    if _numbers(version) < _numbers(TESTED_CLAUDE_CODE):
        return problem(
            f"Claude Code {version} is older than {TESTED_CLAUDE_CODE}, which rebut is tested on", "claude update"
        )
    return ok(f"Claude Code {version}")


def check_vendors() -> Iterator[Note]:
    """Only the ones that the user's own settings give a seat to are needed."""
    try:
        needed = {choice.partition(":")[0] for choice in user_config().get("seats", {}).values()}
    except RefusalError as refusal:
        needed = set()
        yield problem(str(refusal), f"mend {user_config_path()}")
    for vendor, tested in TESTED_VENDORS.items():
        version = _version_in(output_of(vendor, "--version"))
        install = f"npm install -g {PACKAGES[vendor]}"
        if not version and vendor in needed:
            yield problem(f"{user_config_path()} gives a seat to {vendor}, which is not installed", install)
        elif not version:
            yield ok(f"{vendor} is not installed; only --seat SEAT={vendor} needs it")
        elif _numbers(version) < _numbers(tested):
            yield warning(f"{vendor} {version} is older than {tested}, which its seats are tested on", install)
        else:
            yield ok(f"{vendor} {version} is installed, for --seat SEAT={vendor}")


def _version_in(text: str) -> str:
    return found[0] if (found := re.search(r"\d+(?:\.\d+)+", text)) else ""


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))
