"""Our earlier comments on a pull request, as a run to take over from. A fresh CI machine has no other memory."""

from pathlib import Path

from rebut.github.cargo import Cargo, Carried, parsed
from rebut.github.client import find_pull
from rebut.github.earlier import read_earlier
from rebut_referee.core.events import Parent, new_parent
from rebut_referee.core.findings import new_finding
from rebut_referee.core.records import Finding
from rebut_referee.core.takeover import add_finding
from rebut_referee.core.target import Target


def posted_on(file: Path | None, target: Target) -> Parent | None:
    """From the file that `rebut comment --read` printed, or else from the pull request that is under review."""
    source = target["source"]
    if file:
        return _as_parent(parsed(file.read_bytes(), str(file)))
    if source and source["of"] == "pull" and source["head"]:
        return _as_parent(read_earlier(find_pull(source["head"])).still_open())
    return None


def _as_parent(cargo: Cargo) -> Parent | None:
    shown = cargo["run"]
    parent = new_parent(shown["run"] if shown else "a posted run", [])
    heads = [shown["head"]] if shown and shown["head"] else []
    for posted in cargo["findings"]:
        if posted["open"]:
            add_finding(parent, _as_finding(posted, parent["run"]), heads)
    return parent if parent["findings"] else None


def _as_finding(posted: Carried, run: str) -> Finding:
    claim = {name: value for name, value in posted.items() if name in ("id", "title", "severity", "failure", "fix")}
    finding = new_finding({**claim, "evidence": posted["evidence"]}, posted["level"], seat=posted["seat"], step="")
    finding["verified"] = all(quote["check"] != "failed" for quote in posted["evidence"])
    finding["raised_in"] = run
    return finding
