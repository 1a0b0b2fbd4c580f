"""The other vendors whose programs can take a seat."""

import re

PACKAGES = {"codex": "@openai/codex", "gemini": "@google/gemini-cli"}
"""Each vendor's program, and the npm package that has it."""
VENDORS = tuple(PACKAGES)


def is_vendor(choice: object) -> bool:
    """A vendor's name, alone or with a model: `codex`, `gemini:gemini-2.5-pro`."""
    return isinstance(choice, str) and bool(re.fullmatch(rf"(?:{'|'.join(VENDORS)})(?::\w[\w.:/-]{{0,79}})?", choice))
