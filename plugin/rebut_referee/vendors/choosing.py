"""Which seats go to another vendor. Only the user decides: with `--seat`, or in their own settings."""

from __future__ import annotations

import difflib
import re
import shutil

from rebut_referee.core.data import LEAD, SEAT_NAME
from rebut_referee.core.protocol import Protocol, every_step
from rebut_referee.core.tasks import EVERY_SEAT
from rebut_referee.core.vendors import PACKAGES, is_vendor
from rebut_referee.errors import RefusalError
from rebut_referee.project.arguments import Word
from rebut_referee.project.config import user_config


def read_seats(options: list[str]) -> dict[str, str]:
    """The values of `--seat`, by seat."""
    typed: dict[str, str] = {}
    for option in options:
        name, equals, choice = option.partition("=")
        if not equals or not re.fullmatch(SEAT_NAME, name):
            raise RefusalError("--seat takes SEAT=CMD", "for all seats, give --seat-command CMD")
        if name in typed:
            raise RefusalError(f"--seat {name} is given twice")
        typed[name] = choice
    return typed


def take_seats(words: list[Word], *, typed: bool) -> tuple[list[Word], dict[str, str]]:
    """A command's words in Claude Code without its `--seat` options, and those by seat."""
    rest: list[Word] = []
    options = []
    for word in words:
        if rest and rest[-1].raw == "--seat" and "=" in word.text:
            rest.pop()
            options.append(word.text)
        elif word.raw.startswith("--seat="):
            options.append(word.raw.removeprefix("--seat="))
        else:
            rest.append(word)
    if options and not typed:
        raise RefusalError("only the user can give a seat to another vendor", "they can type the command")
    seats = read_seats(options)
    if not all(map(is_vendor, seats.values())):
        raise RefusalError(f"here --seat takes {' or '.join(PACKAGES)}", "`rebut run` takes any command")
    if LEAD in seats:
        raise RefusalError("in Claude Code the lead is this conversation", "`rebut run` can give its steps to a vendor")
    return rest, seats


def choose_vendors(protocol: Protocol, typed: dict[str, str], standing: dict[str, str] | None = None) -> dict[str, str]:
    """What was typed wins over what stood: a stopped run's choices, or else the user's settings."""
    if standing is None:
        standing = _from_settings(protocol)
    vendors = {}
    for name, choice in standing.items():
        if typed.keys().isdisjoint([name, _declared(name), EVERY_SEAT]):
            vendors[name] = choice
    for name, choice in typed.items():
        _check_name(name, protocol)
        if is_vendor(choice) and _writes(name, protocol):
            raise RefusalError(f"{choice} was given a seat that writes files, and other vendors' seats only read")
        if is_vendor(choice):
            vendors[name] = choice
    for choice in vendors.values():
        _check_installed(choice.partition(":")[0])
    return vendors


def _from_settings(protocol: Protocol) -> dict[str, str]:
    """The settings are for all protocols, so a seat that this one lacks is no error."""
    fitting = {}
    for name, choice in user_config().get("seats", {}).items():
        if (name in protocol["seats"] or _declared(name) in protocol["seats"]) and not _writes(name, protocol):
            fitting[name] = choice
    return fitting


def _writes(name: str, protocol: Protocol) -> bool:
    writers = [seat for step in every_step(protocol["steps"]) if "writes" in step for seat in step["seats"]]
    return any(name in (seat, EVERY_SEAT) or _declared(name) == seat for seat in writers)


def _declared(name: str) -> str:
    return re.sub(r"-[1-9]\d*\Z", "", name)


def _check_name(name: str, protocol: Protocol) -> None:
    steps = list(every_step(protocol["steps"]))
    seats = list(protocol["seats"])
    if any(step["kind"] == "lead" for step in steps):
        seats.append(LEAD)
    if name == EVERY_SEAT or name in seats:
        return
    if any(_declared(name) in step["seats"] for step in steps if step["many"]):
        return
    if any("seat_name" in step for step in steps) and not difflib.get_close_matches(name, seats, cutoff=0.8):
        return  # The lead may yet give a seat that name.
    close = difflib.get_close_matches(name, seats, 1)
    hint = f'did you mean "{close[0]}"?' if close else f"the seats are {', '.join(seats)}"
    raise RefusalError(f'there is no seat "{name}"', hint)


def _check_installed(vendor: str) -> None:
    if not shutil.which(vendor):
        raise RefusalError(f"{vendor} is not on PATH", f"npm install -g {PACKAGES[vendor]}, and log in to it")
