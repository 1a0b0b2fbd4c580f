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

_SIMILAR = 0.5
_CLOSELY_SIMILAR = 0.75
_ARTICLES = {"a", "an", "the"}
_CHANGE_THE_WORK = {"no", "not", "never", "dont", "without", "except", "and", "also"}
# Comparing is quadratic, so only so many words of a task count, and so many tasks.
_WORDS_COMPARED = 100
_TASKS_COMPARED = 20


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


def carry_over(old_text: str, new_text: str, stretches: list[tuple[range, range]]) -> tuple[str, list[str]]:
    """In the stretches that were rewritten, give each surviving task its old box and tags, and untick every other.

    A task is looked for in its own stretch first. Returns the text, and the finished tasks that did not survive.
    """
    all_old, all_new = boxes(old_text), boxes(new_text)
    old: list[Task] = []
    new: list[Task] = []
    earlier: dict[Task, Task] = {}
    for was, now in stretches:
        before = [task for task in all_old if task.box_start in was]
        after = [task for task in all_new if task.box_start in now]
        earlier.update(survivors(before, after))
        old += before
        new += after
    taken = set(earlier.values())
    earlier.update(
        survivors([task for task in old if task not in taken], [each for each in new if each not in earlier])
    )
    edits = []
    for task in new:
        if origin := earlier.get(task):
            edits += [set_box(task, old_text[origin.box_start : origin.box_end]), _restore_tags(new_text, task, origin)]
        elif task.done:
            edits.append(set_box(task, "[ ]"))
    taken = set(earlier.values())
    return splice(new_text, edits), [_named(task) for task in old if task.done and task not in taken]


def no_longer_done(old_text: str, new_text: str) -> list[str]:
    """The finished tasks that do not stand as finished in the new text."""
    if "[x]" not in old_text.lower():
        return []
    old = boxes(old_text)
    still_done = {origin for task, origin in survivors(old, boxes(new_text)).items() if task.done}
    return [_named(task) for task in old if task.done and task not in still_done]


def without_new_ticks(text: str, old: str) -> str:
    """Untick each task that was not done in `old`. One that is worded much like a task that is gone takes its place."""
    before, after = boxes(old), boxes(text)
    earlier = survivors(before, after)
    taken = set(earlier.values())
    gone = [task for task in before if task not in taken]
    edits = []
    for task in after:
        origin = earlier.get(task)
        if not origin and gone and _compared(gone[0], task).ratio() >= _SIMILAR:
            origin = gone.pop(0)
        if task.done and not (origin and origin.done):
            edits.append(set_box(task, old[origin.box_start : origin.box_end] if origin else "[ ]"))
    return splice(text, edits)


def without_repeats(text: str, elsewhere: str, old: str) -> str:
    """The text without the lines of the tasks that stand elsewhere too, and did not stand here before."""
    known = {_wording(task) for task in tasks(elsewhere)} - {_wording(task) for task in tasks(old)}
    repeated = {task.line for task in tasks(text) if _wording(task) in known}
    # One that is part of another task, or has parts, is more than a repeat.
    indented = {line.number for line in lines(text) if text.startswith((" ", "\t"), line.start)}
    repeated -= indented | {number - 1 for number in indented}
    return splice(text, [(line.start, line.next_start, "") for line in lines(text) if line.number in repeated])


def survivors(old: list[Task], new: list[Task]) -> dict[Task, Task]:
    """The old task that each new one continues, if any. None is continued twice."""
    found: dict[Task, Task] = {}
    for key in (_as_it_stands, _id_and_wording, _wording, _id):
        taken = set(found.values())
        waiting: dict[str, list[Task]] = {}
        for task in old:
            if task not in taken:
                waiting.setdefault(key(task), []).append(task)
        for task in new:
            candidates = [] if task in found else waiting.get(key(task), [])
            fitting = (each for each in candidates[:_TASKS_COMPARED] if key is not _id or _is_reworded(each, task))
            if origin := next(fitting, None):
                candidates.remove(origin)
                found[task] = origin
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
    """Without tags, emphasis, backticks, the targets of links, and a closing full stop."""
    untagged = re.sub(_TAG, lambda match: " " if match[1] else match[0], task.text)
    return re.sub(r"\]\([^()]*\)|[*_`\[\]\\'\"‘’“”]", "", untagged).rstrip(" .;").casefold().split()


def _named(task: Task) -> str:
    return f"{task.id} {task.text}".strip()


def _id(task: Task) -> str:
    return task.id


def _wording(task: Task) -> str:
    return "".join(_words(task)) or task.text


def _id_and_wording(task: Task) -> str:
    return f"{task.id} {_wording(task)}"


def _as_it_stands(task: Task) -> str:
    """Among namesakes, one that has the same box is the likeliest."""
    return f"{task.done} {_id_and_wording(task)}"


def _is_reworded(old: Task, new: Task) -> bool:
    """A finished task may gain or lose a word. With one swapped, as "production" for "staging", it is other work."""
    if not new.id and old.done != new.done:
        return False
    comparison = _compared(old, new)
    if old.done:
        before, after = _compared_words(old), _compared_words(new)
        for change, first, last, new_first, new_last in comparison.get_opcodes():
            words = {*before[first:last], *after[new_first:new_last]}
            if (change == "replace" and words - _ARTICLES) or (change != "equal" and words & _CHANGE_THE_WORK):
                return False
    return comparison.ratio() > _CLOSELY_SIMILAR


def _compared(old: Task, new: Task) -> difflib.SequenceMatcher[str]:
    return difflib.SequenceMatcher(None, _compared_words(old), _compared_words(new), autojunk=False)


def _compared_words(task: Task) -> list[str]:
    """Whole words are compared: "enable" and "disable" share most of their letters."""
    return re.findall(r"\w+", " ".join(_words(task)))[:_WORDS_COMPARED]
