"""The findings that a comment carries unseen, so that a machine with no logs can check them again."""

import base64
import json
import re
import zlib
from functools import cache
from typing import TypedDict

from jsonschema_rs import Draft202012Validator

from rebut.sources.schema_check import SCHEMAS
from rebut_referee.core.records import Evidence, Finding, Level
from rebut_referee.errors import RefusalError

VERSION = 1
# Only the first line counts. Further down, a seat's quote could pass for one.
_MARK = re.compile(r"<!-- rebut-findings (\S+) -->")
_LARGEST_BYTES = 2_000_000
_LONGEST_TEXT = 2_000
_MOST_QUOTES = 3


class Carried(TypedDict):
    id: str
    title: str
    severity: str
    level: Level
    disposition: str
    open: bool
    seat: str
    failure: str
    fix: str
    evidence: list[Evidence]


class Shown(TypedDict):
    run: str
    protocol: str
    started: str
    head: str | None


class Cargo(TypedDict):
    version: int
    run: Shown | None
    findings: list[Carried]


def carried(finding: Finding) -> Carried:
    return {
        "id": finding["id"],
        "title": finding["title"][:_LONGEST_TEXT],
        "severity": finding["severity"],
        "level": finding["level"],
        "disposition": finding["disposition"],
        "open": finding["open"],
        "seat": finding["seat"],
        "failure": finding["failure"][:_LONGEST_TEXT],
        "fix": finding["fix"][:_LONGEST_TEXT],
        "evidence": [_bare(quote) for quote in finding["evidence"][:_MOST_QUOTES]],
    }


def _bare(quote: Evidence) -> Evidence:
    bare = quote.copy()
    bare.pop("context", None)
    bare.pop("now", None)
    bare["quote"] = quote["quote"][:_LONGEST_TEXT]
    return bare


def packed(findings: list[Carried], run: Shown | None = None) -> str:
    """A comment's first line."""
    cargo: Cargo = {"version": VERSION, "run": run, "findings": findings}
    return f"<!-- rebut-findings {base64.b64encode(zlib.compress(json.dumps(cargo).encode())).decode()} -->"


def unpacked(body: str, url: str) -> Cargo | None:
    """None for a comment that is not rebut's. A damaged one is refused, since skipping it would lose a finding."""
    mark = _MARK.match(body)
    if not mark:
        return None
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(mark[1]), _LARGEST_BYTES)
    except (ValueError, zlib.error):
        data = b""
    return parsed(data, url)


def parsed(data: bytes, source: str) -> Cargo:
    try:
        cargo: Cargo = json.loads(data)
        if _validator().is_valid(cargo):
            return cargo
    except (ValueError, RecursionError):
        pass
    raise RefusalError(f"the findings in {source} are damaged, or a later rebut wrote them", "upgrade, or delete it")


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads((SCHEMAS / "comment.schema.json").read_bytes()))
