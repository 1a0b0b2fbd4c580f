"""Seats on other vendors' programs. Both hosts use this package; every hook may import this module."""

import re

VENDORS = ("codex", "gemini")


def is_vendor(choice: object) -> bool:
    """A vendor's name, alone or with a model: `codex`, `gemini:gemini-2.5-pro`."""
    return isinstance(choice, str) and bool(re.fullmatch(rf"(?:{'|'.join(VENDORS)})(?::\w[\w.:/-]{{0,79}})?", choice))
