"""Task lists. As in OpenSpec, a box counts wherever it starts a line, even in a fence, and only x or X is done."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from typing import NamedTuple

from rebut_referee.markdown.lines import Edit, lines, splice

_BOX = r"(?P<box>\[(?:\s*[^\]\s]\s*\](?![(\[])|\s+\]|\](?![(\[])))"
_TASK = re.compile(r"[\s\ufeff]*(?:[-*+]|[0-9]{1,9}[.)])[\s\ufeff]*" + _BOX)
_ANY_BOX = re.compile(r"(?:[\s\ufeff>*+0-9.)-]*[-*+.)][\s\ufeff]*|[\s>]*(?=\[[ xX]\]\s))" + _BOX)
_ID = r"(\*\*|)([0-9]+(?:\.[0-9]+)+[a-z]?|[0-9]+(?=[.):]))[.):]?\1(?:\s+|$)"
_TAG = r"`[^`]*`|(<!--(?:(?!<!--).)*?-->|(?<!\S)(?:[#@][^\W\d](?:[\w/:.-]*\w)?|\[[^\[\]]+\](?![(\[])))"

_CLOSELY_SIMILAR = 0.75
# Comparing is quadratic, so only this many words of a task count.
_WORDS_COMPARED = 100


class Task(NamedTuple):
    id: str
    text: str  # the rest of its line, after the id
    done: bool
    line: int
    box_start: int
    box_end: int
    end: int


def tasks(text: str) -> list[Task]:
    return _find(text, _TASK)


def boxes(text: str) -> list[Task]:
    """Tasks, and whatever else a renderer may draw as one, such as a box in a quote."""
    return _find(text, _ANY_BOX)


def tick(text: str, ids: Iterable[str]) -> str:
    wanted = set(ids) - {""}
    return splice(text, [set_box(task, "[x]") for task in tasks(text) if task.id in wanted and not task.done])


def carry_over(old_body: str, new_body: str) -> str:
    """Give each surviving task its old box and tags, and untick every other."""
    new = boxes(new_body)
    earlier = survivors(boxes(old_body), new)
    edits = []
    for task in new:
        if old := earlier.get(task):
            edits += [set_box(task, old_body[old.box_start : old.box_end]), _restore_tags(new_body, task, old)]
        elif task.done:
            edits.append(set_box(task, "[ ]"))
    return splice(new_body, edits)


def survivors(old: list[Task], new: list[Task]) -> dict[Task, Task]:
    """The old task that each new one continues, if any. None is continued twice."""
    found: dict[Task, Task] = {}
    for key in (_id_and_wording, _wording, _id):
        taken = set(found.values())
        waiting: dict[str, list[Task]] = {}
        for task in reversed(old):
            if task not in taken:
                waiting.setdefault(key(task), []).append(task)
        for task in new:
            candidates = None if task in found else waiting.get(key(task))
            if candidates:
                candidate = candidates.pop()
                if key is not _id or (task.id and _closely_similar(candidate, task)):
                    found[task] = candidate
    return found


def set_box(task: Task, box: str) -> Edit:
    return task.box_start, task.box_end, box


def _find(text: str, pattern: re.Pattern[str]) -> list[Task]:
    found = []
    for line in lines(text):
        if match := pattern.match(text, line.start, line.end):
            rest = text[match.end() : line.end].strip()
            label = re.match(_ID, rest)
            name, wording = (label[2], rest[label.end() :]) if label else ("", rest)
            done = match["box"][1:-1].strip() in ("x", "X")
            found.append(Task(name, wording, done, line.number, *match.span("box"), line.end))
    return found


def _tags(task: Task) -> list[str]:
    return [tag for tag in re.findall(_TAG, task.text) if tag]


def _restore_tags(text: str, task: Task, old: Task) -> Edit:
    present = {tag.casefold() for tag in _tags(task)}
    end = task.box_end + len(text[task.box_end : task.end].rstrip())
    return end, end, "".join(f" {tag}" for tag in _tags(old) if tag.casefold() not in present)


def _words(task: Task) -> list[str]:
    return re.sub(_TAG, lambda match: " " if match[1] else match[0], task.text).casefold().split()


def _id(task: Task) -> str:
    return task.id


def _wording(task: Task) -> str:
    return "".join(_words(task)) or task.text


def _id_and_wording(task: Task) -> str:
    return f"{task.id} {_wording(task)}"


def _closely_similar(old: Task, new: Task) -> bool:
    """Whole words are compared: "enable" and "disable" share most of their letters."""
    before, after = (re.findall(r"\w+", " ".join(_words(task)))[:_WORDS_COMPARED] for task in (old, new))
    return difflib.SequenceMatcher(None, before, after, autojunk=False).ratio() > _CLOSELY_SIMILAR
