"""One line of the doctor's report."""

from typing import Literal, NamedTuple

from rebut.sources.diagnostics import printable


class Note(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    text: str
    fix: str = ""

    def __str__(self) -> str:
        first, *rest = map(
            printable, f"{self.text}\nfix: {self.fix}".split("\n") if self.fix else self.text.split("\n")
        )
        return "\n         ".join([f"{self.level:8} {first}", *rest])


def ok(text: str) -> Note:
    return Note("ok", text)


def warning(text: str, fix: str) -> Note:
    return Note("warning", text, fix)


def problem(text: str, fix: str) -> Note:
    return Note("problem", text, fix)
