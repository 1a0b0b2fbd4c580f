"""Prose, which can take a section of Markdown, and everything else, which cannot."""

from __future__ import annotations

import posixpath
import re

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
_WORD = r"""[(\["'“*_]*[^\W\d_]+(?:['’-][^\W\d_]+)*[\])"'”*_.,;:!?]*|[-*\d.,)]+"""
_SAMPLE_CHARACTERS = 20_000
_LEAST_SHARE_OF_WORDS = 0.8


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def is_markdown(path: str) -> bool:
    return suffix(path) in _MARKDOWN


def is_prose(path: str, text: str) -> bool:
    """A name does not tell notes.txt from requirements.txt, or PLAN from Dockerfile, so their text is asked."""
    name = posixpath.basename(path).lower()
    if suffix(name) not in ("", ".txt"):
        return is_markdown(name)
    is_program = name.startswith(".") or name.endswith("file") or text.startswith("#!")
    return not is_program and _reads_as_sentences(text[:_SAMPLE_CHARACTERS])


def _reads_as_sentences(text: str) -> bool:
    uncommented = re.sub(r"#.*", "", text)
    tokens = uncommented.split()
    words = [token for token in tokens if re.fullmatch(_WORD, token)]
    has_sentence = re.search(r"\w [^\W\d]+[.!?](?!\S)", uncommented)
    return bool(has_sentence) and len(words) >= _LEAST_SHARE_OF_WORDS * len(tokens)
