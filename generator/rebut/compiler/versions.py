"""A spec means what it meant to the release that it was written for."""

from rebut.compiler.parts import Part

FIRST_SPECS = "v1"
"""The folder that keeps the shipped specs as they were at version 1."""
_SETTINGS = {"version", "name", "extends", "description", "use_for", "command", "skill", "deadline", "seats"}


def first(name: str) -> str:
    """The name under which a shipped spec of version 1 lends its steps."""
    return f"{name} (version 1)"


def is_of_version_one(part: Part) -> bool:
    """By the file that it was written in, whatever it has been merged into."""
    return bool(part.document.data["version"] == 1)


def lender_for(name: str, borrower: Part, lenders: dict[str, Part]) -> str:
    """Which spec a `use` or an `extends` means by this name."""
    return first(name) if is_of_version_one(borrower) and first(name) in lenders else name


def base_for(override: Part, todays: Part, lenders: dict[str, Part]) -> str:
    """An override that changes only settings depends on no step, so it follows the protocol through upgrades."""
    name: str = override.get("extends")
    if set(override.content) <= _SETTINGS and set(override.named("seats")) <= set(todays.named("seats")):
        return name
    return lender_for(name, override, lenders)
