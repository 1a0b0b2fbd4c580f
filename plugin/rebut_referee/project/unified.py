"""Writing one file's change as a unified diff, the same under any git configuration."""

from __future__ import annotations

import difflib
import os
import re
import tempfile

from rebut_referee.project import git
from rebut_referee.project.versions import Version


def render(old: Version, new: Version, scratch: str | None = None) -> str:
    """Raises LeftOutError unless both sides are text. Temporary files go under `scratch`."""
    old_text, new_text = old.text(), new.text()
    lines = [f"diff --git {_quoted('a/' + old.path)} {_quoted('b/' + new.path)}"]
    if old_text is None:
        lines.append(f"new file mode {new.mode}")
    elif new_text is None:
        lines.append(f"deleted file mode {old.mode}")
    elif old.mode != new.mode:
        lines += [f"old mode {old.mode}", f"new mode {new.mode}"]
    if old.path != new.path:
        lines += [f"rename from {_quoted(old.path)}", f"rename to {_quoted(new.path)}"]
    hunks = _hunks(old_text or "", new_text or "", scratch)
    if hunks:
        lines += [f"--- {_label('a/', old.path, old_text)}", f"+++ {_label('b/', new.path, new_text)}"]
    return "\n".join(lines) + "\n" + hunks


def _hunks(old: str, new: str, scratch: str | None) -> str:
    if old == new:
        return ""
    if not old or not new:
        return _hunks_by_difflib(old, new)
    try:
        return _hunks_by_git(old, new, scratch)
    except git.GitMissingError:
        return _hunks_by_difflib(old, new)


def _hunks_by_git(old: str, new: str, scratch: str | None) -> str:
    """Preferred because difflib takes quadratic time on a long file with many changes."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        for name, text in (("old", old), ("new", new)):
            with open(os.path.join(folder, name), "wb") as file:
                file.write(text.encode("utf-8"))
        options = ("--no-index", "--no-ext-diff", "--no-textconv", "--text", "--unified=3")
        patch = git.run(folder, "diff", *options, "old", "new", isolated=True)
    # Git cuts the heading of a hunk by bytes, which may split a character.
    return patch[patch.index(b"\n@@ ") + 1 :].decode("utf-8", "ignore")


def _hunks_by_difflib(old: str, new: str) -> str:
    old_lines, new_lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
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
