"""A change's progress in 2,000 characters, for someone who has lost the thread."""

from __future__ import annotations

from collections.abc import Callable

from rebut_referee.journal.progress import Item, Progress
from rebut_referee.journal.text import clip, compact, printable

Sections = dict[str, list[Item]]

DIGEST_CHARACTERS = 2_000
_TITLES = {
    "handoff": "Last handoff",
    "blocked": "Blocked tasks",
    "open": "Open tasks",
    "verdicts": "Last verdicts",
    "decisions": "Decisions, newest first",
}


def digest_text(change: str, progress: Progress) -> str:
    def render(shown: Sections, incomplete: list[str]) -> str:
        lines = [f"Journal of {clip(printable(change), 100)} (entries: {progress.entries})"]
        if progress.faulty_lines:
            lines.append(f"Lines that are damaged: {progress.faulty_lines}. The journal's doctor names them.")
        for name, title in _TITLES.items():
            if shown[name] or name in incomplete:
                lines.append(f"{title} (more in the journal):" if name in incomplete else f"{title}:")
                lines += map(_item_line, shown[name])
        return "\n".join(map(printable, lines))

    return _fitted(progress, render)


def digest_json(change: str, progress: Progress) -> str:
    def render(shown: Sections, incomplete: list[str]) -> str:
        counts = {"entries": progress.entries, "damaged_lines": progress.faulty_lines}
        return printable(compact({"change": clip(change, 100), **counts, **shown, "incomplete": incomplete}))

    return _fitted(progress, render)


def _fitted(progress: Progress, render: Callable[[Sections, list[str]], str]) -> str:
    """The sections take turns to add an item, so that a long one cannot crowd out the others."""
    everything = progress.sections()
    shown: Sections = {name: [] for name in everything}

    def rendered() -> str:
        return render(shown, [name for name in shown if name in progress.overflowed or shown[name] != everything[name]])

    turns = list(everything)
    while turns:
        name = turns.pop(0)
        if len(shown[name]) < len(everything[name]):
            shown[name].append(everything[name][len(shown[name])])
            if len(rendered()) < DIGEST_CHARACTERS:
                turns.append(name)
            else:
                shown[name].pop()
    return rendered()


def _item_line(item: Item) -> str:
    label = " ".join(filter(None, map(item.get, ("ts", "ref", "note"))))
    story = " → ".join(filter(None, map(item.get, ("input", "output"))))
    return "- " + ": ".join(filter(None, (label, story)))
