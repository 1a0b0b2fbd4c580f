"""Refuse a word that was meant as a target and names none, so that it is never reviewed as a question."""

from __future__ import annotations

import difflib
import os
import re

from rebut_referee.errors import RefusalError
from rebut_referee.project import git, pathspecs, revisions
from rebut_referee.project.where import Where
from rebut_referee.text import one_line

_FILE = r"@?(?!\w+://)[\w.~/\\-]*(?:[/\\][\w.-]+|\w)\.[A-Za-z]\w{0,7}|\.[a-z][\w.-]+"
_FOLDER = r"@?(?:[a-z\d_.~-][\w.-]*)?/[\w./-]*"
_PROSE = r"[A-Z][a-z]+\.js|e\.g|i\.e|and/or|w/o?|\d+/\d+"
_RANGE = r"[\w./@~^-]*[\w^]\.\.\.?[\w@][\w./@~^-]*"
_REVISION = rf"{_RANGE}|[\w./@-]+[~^][~^\d]*\.{{0,3}}|\S*@\{{.*\}}|(?=.*\d)[0-9a-f]{{7,64}}|v\d+\.\d[\w.-]*"
_QUOTE_IT = "if it starts a question, put the question in quotes"


def looks_like_a_path(word: str) -> bool:
    name, _ = pathspecs.split_lines(word)
    if len(word) > 300 or re.fullmatch(_PROSE, name) or looks_like_a_revision(word):
        return False
    return bool(re.fullmatch(_FILE, name) or re.fullmatch(_FOLDER, name)) or pathspecs.is_glob(word)


def looks_like_a_revision(word: str) -> bool:
    return len(word) <= 300 and bool(re.fullmatch(_REVISION, word))


def refuse_slip(where: Where, word: str, *, alone: bool, takes_diffs: bool) -> None:
    """`word` leads the arguments and is no target. A plain word is taken for a slip only if nothing follows it."""
    if takes_diffs and re.fullmatch(r"#\d+" if not alone else r"#?\d{1,6}", word):
        raise RefusalError(f"{word} is not a target", f"for a pull request, write --pr {word.lstrip('#')}")
    if looks_like_a_revision(word) and (takes_diffs or alone):
        raise _unknown_revision(where, word, takes_diffs=takes_diffs)
    if looks_like_a_path(word):
        raise missing(where, word)
    if alone and re.fullmatch(r"[\w/-]{1,100}", word) and (meant := _nearest(where, word)):
        raise RefusalError(f"{word} does not exist", f"did you mean {meant}?")


def missing(where: Where, word: str, *, asks: bool = True) -> RefusalError:
    """`asks` says whether the protocol also takes a question."""
    if asks and pathspecs.is_glob(word):
        return RefusalError(f"{one_line(word, 200)} matches no file", _QUOTE_IT)
    name, _ = pathspecs.split_lines(word)
    meant = _nearest(where, name.removeprefix("@"))
    hint = f"did you mean {meant}?" if meant else "give its path from the project's root" + f"; {_QUOTE_IT}" * asks
    return RefusalError(f"{one_line(name, 200)} does not exist", hint)


def _unknown_revision(where: Where, word: str, *, takes_diffs: bool) -> RefusalError:
    if not takes_diffs:
        return RefusalError(f"{word} looks like a revision, and this protocol takes no diff", "name a file")
    if not git.is_repository(where.project):
        return RefusalError(f"{word} looks like a revision, and this is not a git repository", _QUOTE_IT)
    left, dots, right = revisions.split_range(word)
    unknown = next((name for name in (left, right) if dots and not revisions.is_revision(where.project, name)), word)
    close = difflib.get_close_matches(unknown, revisions.reference_names(where.project), 1, 0.7)
    hint = f"did you mean {word.replace(unknown, close[0])}?" if close else f"fetch it first; {_QUOTE_IT}"
    return RefusalError(f"git knows no branch or commit {unknown!r}", hint)


def _nearest(where: Where, word: str) -> str | None:
    """A neighbour or a branch that is spelt nearly so, or else such a file in another folder."""
    if len(word) > 300 or not word.isprintable():
        return None
    folder = os.path.dirname(word)
    beside = os.path.join(where.start, folder)
    names = [os.path.join(folder, name) for name in os.listdir(beside)[:2000]] if os.path.isdir(beside) else []
    elsewhere: dict[str, str] = {}
    if git.root_of(where.project):
        names += revisions.reference_names(where.project)
        elsewhere = {os.path.basename(path): path for path in git.records(where.project, "ls-files")[:20_000]}
    if os.path.basename(word) in elsewhere:
        return one_line(elsewhere[os.path.basename(word)])
    close = difflib.get_close_matches(word, names, 1, 0.8)
    close = close or [elsewhere[name] for name in difflib.get_close_matches(os.path.basename(word), elsewhere, 1, 0.85)]
    return one_line(close[0]) if close else None
