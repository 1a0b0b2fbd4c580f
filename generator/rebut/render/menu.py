"""What /rebut lists: the command to start from, the other protocols by job, then what follows a review."""

from rebut.compiler.library import Library
from rebut.compiler.protocol import Protocol

_SHOW = ("/rebut show [ID]", "see the result, or one finding in full")
_DISMISS = ("/rebut dismiss ID WHY [--share]", "have the last word on a finding")
_ON_A_RUN = "/rebut status | resume | cancel | apply | undo"


def menu(library: Library) -> list[str]:
    first, *others = library.protocols.values()
    lines = [*_entry(first), "", "For a particular job:"]
    for protocol in others:
        lines += [f"  {line}" for line in _entry(protocol)]
    follow_ups = [(_usage(each), _job(each)) for each in library.follow_ups.values()]
    lines += ["", "After a review:", *_columns([_SHOW, *follow_ups, _DISMISS])]
    return [*lines, "", "For the latest run, or one whose id you add:", f"  {_ON_A_RUN}"]


def _entry(protocol: Protocol) -> list[str]:
    ceiling = f"at most {protocol.compiled['calls']['most']} calls"
    if protocol.has_parts:
        ceiling += ", more if large"
    return [_usage(protocol), f"    {_job(protocol)} ({ceiling})"]


def _usage(protocol: Protocol) -> str:
    return f"/{protocol.compiled['commands'][0]} {protocol.compiled['arguments']['hint']}"


def _job(protocol: Protocol) -> str:
    return str(protocol.spec.get("use_for", protocol.spec["description"]))


def _columns(rows: list[tuple[str, str]]) -> list[str]:
    width = max(len(usage) for usage, _ in rows)
    return [f"  {usage:<{width}}  {job}" for usage, job in rows]
