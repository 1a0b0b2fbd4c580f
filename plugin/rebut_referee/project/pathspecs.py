"""Files, folders, globs and line ranges, as git's pathspecs."""

from __future__ import annotations

import glob
import os
import re

from rebut_referee.core.target import Selector
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git, withheld
from rebut_referee.project.where import Where

_LINES = r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?"
_EXCLUDING = (":!", ":^", ":(exclude)")


def is_glob(word: str) -> bool:
    """Not a question's "why?", nor its *emphasis*."""
    if re.search(r"\s", word) or "://" in word:
        return False
    return (
        word.startswith(_EXCLUDING)
        or word == "*"
        or bool(re.search(r"\*|[?\[].*\w", word) and re.search(r"/|\.\w|\.\*", word))
    )


def split_lines(word: str) -> tuple[str, list[int] | None]:
    """`FILE:10-20`, `FILE:10`, or Claude Code's `FILE#L10-20`."""
    found = re.fullmatch(_LINES, word)
    if not found:
        return word, None
    return found[1], [int(found[2]), int(found[3] or found[2])]


def of_path(where: Where, absolute: str, lines: list[int] | None = None) -> Selector:
    root = git.root_of(where.project) or where.project
    inner = files.inside(root, absolute)
    if inner is None:
        raise RefusalError(f"{absolute} is outside the project", "copy it into the project")
    if lines and not 0 < lines[0] <= lines[1]:
        raise RefusalError(f"{inner} has no lines {lines[0]} to {lines[1]}", "write FILE:FIRST-LAST, counting from 1")
    path = os.path.relpath(os.path.join(root, inner), where.project)
    return {"path": path, "pathspec": f":(top,literal){'' if inner == '.' else inner}", "lines": lines}


def of_glob(where: Where, word: str) -> Selector:
    """As git reads it in the current folder, except that `**` may also match no folder."""
    sign = next((each for each in _EXCLUDING if word.startswith(each)), "")
    absolute = os.path.normpath(os.path.join(where.start, word.removeprefix(sign).removeprefix("@")))
    inner = os.path.relpath(absolute, git.root_of(where.project) or where.project)
    if inner.startswith("../"):
        raise RefusalError(f"{word} is outside the project", "name files inside it")
    magic = ",".join(["top", *["glob"] * ("**" in word), *["exclude"] * bool(sign)])
    path = os.path.relpath(absolute, where.project)
    return {"path": f":!{path}" if sign else path, "pathspec": f":({magic}){inner}", "lines": None}


def excludes(selector: Selector) -> bool:
    return ",exclude)" in selector["pathspec"].partition(")")[0] + ")"


def files_under(project: str, selectors: list[Selector]) -> list[str]:
    """The files that git does not ignore, from the project's root."""
    root = git.root_of(project)
    if root:
        specs = [selector["pathspec"] for selector in selectors]
        listed = git.records(root, "ls-files", "--cached", "--others", "--exclude-standard", "--", *specs)
        found = {os.path.join(root, path.rstrip("/")) for path in listed}
    else:
        found = {path for each in selectors if not excludes(each) for path in _on_disk(project, each["path"])}
        found -= {path for each in selectors if excludes(each) for path in _on_disk(project, each["path"][2:])}
    return sorted(os.path.relpath(path, project) for path in found if os.path.lexists(path))


def ranges_by_path(selectors: list[Selector]) -> dict[str, list[list[int]]]:
    """In order and merged. A file that is also named whole has none."""
    ranges: dict[str, list[list[int]]] = {}
    named_whole = {selector["path"] for selector in selectors if not selector["lines"]}
    for (first, last), path in sorted((each["lines"], each["path"]) for each in selectors if each["lines"]):
        stretches = ranges.setdefault(path, [])
        if stretches and first <= stretches[-1][1] + 1:
            stretches[-1][1] = max(last, stretches[-1][1])
        else:
            stretches.append([first, last])
    return {path: stretches for path, stretches in ranges.items() if path not in named_whole}


def spelt(selector: Selector) -> str:
    lines = selector["lines"]
    return f"{selector['path']}:{lines[0]}-{lines[1]}" if lines else selector["path"]


def described(label: str, identity: str, selectors: list[Selector]) -> tuple[str, str]:
    """The label and the identity of a diff that these narrow."""
    names = sorted(set(map(spelt, selectors)))
    if not names:
        return label, identity
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f"{label} in {', '.join(names[:3])}{more}", f"{identity} in {' '.join(names)}"


def _on_disk(project: str, name: str) -> list[str]:
    absolute = os.path.normpath(os.path.join(project, name))
    matches = [absolute] if os.path.lexists(absolute) else glob.glob(f"{glob.escape(project)}/{name}", recursive=True)
    return [path for match in matches for path in (withheld.walk(match) if os.path.isdir(match) else [match])]
