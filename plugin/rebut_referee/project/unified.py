"""Writing one file's change as a unified diff, the same under any git configuration."""

from __future__ import annotations

import difflib
import os
import re
import tempfile
from typing import NamedTuple

from rebut_referee.project import git
from rebut_referee.project.versions import Version
from rebut_referee.text import lines_with_ends


class Side(NamedTuple):
    path: str
    mode: str
    text: str | None


def render(old: Version, new: Version, scratch: str | None = None) -> str:
    """Raises LeftOutError unless both sides are text. Temporary files go under `scratch`."""
    return render_all([(Side(old.path, old.mode, old.text()), Side(new.path, new.mode, new.text()))], scratch)[0]


def render_all(pairs: list[tuple[Side, Side]], scratch: str | None = None) -> list[str]:
    texts = [(old.text or "", new.text or "") for old, new in pairs]
    try:
        hunks = _hunks_by_git(texts, scratch)
    except git.GitMissingError:
        hunks = [_hunks_by_difflib(*pair) for pair in texts]
    return [_header(old, new, bool(own)) + own for (old, new), own in zip(pairs, hunks)]


def _header(old: Side, new: Side, has_hunks: bool) -> str:
    lines = [f"diff --git {_quoted('a/' + old.path)} {_quoted('b/' + new.path)}"]
    if old.text is None:
        lines.append(f"new file mode {new.mode}")
    elif new.text is None:
        lines.append(f"deleted file mode {old.mode}")
    elif old.mode != new.mode:
        lines += [f"old mode {old.mode}", f"new mode {new.mode}"]
    if old.path != new.path:
        lines += [f"rename from {_quoted(old.path)}", f"rename to {_quoted(new.path)}"]
    if has_hunks:
        lines += [f"--- {_label('a/', old.path, old.text)}", f"+++ {_label('b/', new.path, new.text)}"]
    return "\n".join(lines) + "\n"


def _hunks_by_git(texts: list[tuple[str, str]], scratch: str | None) -> list[str]:
    """One process compares two folders of numbered files. difflib takes quadratic time on a long file."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        for side, name in enumerate(("old", "new")):
            os.mkdir(os.path.join(folder, name))
            for number, pair in enumerate(texts):
                with open(os.path.join(folder, name, str(number)), "wb") as file:
                    file.write(pair[side].encode("utf-8"))
        options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-renames", "--text", "--unified=3")
        printed = git.run(folder, "diff", *options, "old", "new", isolated=True)
    hunks = [""] * len(texts)
    for patch in re.split(rb"(?m)^diff --git a/old/", printed)[1:]:
        # Git cuts the heading of a hunk by bytes, which may split a character.
        hunks[int(patch[: patch.index(b" ")])] = patch[patch.index(b"\n@@ ") + 1 :].decode("utf-8", "ignore")
    return hunks


def _hunks_by_difflib(old: str, new: str) -> str:
    old_lines, new_lines = lines_with_ends(old), lines_with_ends(new)
    lines = list(difflib.unified_diff(old_lines, new_lines))[2:]
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _label(prefix: str, path: str, text: str | None) -> str:
    if text is None:
        return "/dev/null"
    return _quoted(prefix + path) + ("\t" if " " in path else "")


def _quoted(path: str) -> str:
    """Git's quoting, which keeps a file's name from forging lines of the diff."""
    escaped = re.sub(r'["\\\x00-\x1f\x7f]', lambda match: f"\\{ord(match[0]):03o}", path)
    return path if escaped == path else f'"{escaped}"'
