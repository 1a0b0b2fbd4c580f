"""What only Claude Code's transcripts can tell: which ticket an agent holds, its tokens, the plan file."""

from __future__ import annotations

import contextlib
import json
import os
import re
import time
from collections.abc import Iterator

from rebut_referee.core.data import Json
from rebut_referee.core.events import Usage
from rebut_referee.core.operations import field, items
from rebut_referee.hooks.event import Event

TICKET = r"ticket ([0-9a-f]{6})"
_READ_AT_MOST = 8_000_000
_RECENT = 500_000
_WRITE_LAG_SECONDS = 2
_ESCAPE = "[Request interrupted by user"
_TOKEN_KINDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def tail(path: str, size: int = _READ_AT_MOST) -> str:
    with contextlib.suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(0, os.path.getsize(path) - size))
                return file.read(size).decode("utf-8", "replace")
    return ""


def entries(text: str, holding: str) -> Iterator[Json]:
    """Only lines that hold the given words are parsed; most of a transcript is of no interest."""
    for line in text.split("\n"):
        if holding in line:
            with contextlib.suppress(ValueError, TypeError, RecursionError):
                yield dict(json.loads(line))


def agent_transcript(event: Event) -> str:
    return event.text("agent_transcript_path") or transcript_of(event, event.agent)


def transcript_of(event: Event, agent: str) -> str:
    return os.path.join(event.text("transcript_path").removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")


def ends_mid_work(transcript: str) -> bool:
    """Whether it ends with a tool call or its result, and not a reply, a handback, an error or an interruption."""
    messages = [entry["message"] for entry in entries(transcript, '"message"') if "message" in entry]
    last = items(field(messages[-1], "content")) if messages else []
    if not last or field(last[-1], "type") not in ("tool_use", "tool_result"):
        return False
    tools = [name for each in messages for part in items(field(each, "content")) if (name := field(part, "name"))]
    return tools[-1:] != ["SubagentHandback"] or bool(field(last[-1], "is_error"))


def launch_record(event: Event) -> Json:
    """Written before the agent's first tool call, which its transcript may not be."""
    return next(
        entries(tail(agent_transcript(event).removesuffix(".jsonl") + ".meta.json").replace("\n", " "), "{"), {}
    )


def tickets_briefed(transcript: str) -> list[str]:
    """From the first line of each brief that was put to the agent, not from anything that it said or read."""
    messages = (
        field(entry.get("message"), "content")
        for entry in entries(transcript, "[rebut] brief")
        if entry.get("type") == "user"
    )
    briefs = (re.search(rf"\[rebut\] brief \S+\n{TICKET}", text) for text in messages if isinstance(text, str))
    return [brief[1] for brief in briefs if brief]


def lacks_brief(event: Event, ticket: str) -> bool:
    """Whether the agent was started with something else. A transcript that is not yet written proves nothing."""
    path = agent_transcript(event)
    transcript = tail(path)
    started = any(entry.get("type") == "user" for entry in entries(transcript, '"user"'))
    return started and os.path.getsize(path) < _READ_AT_MOST and ticket not in tickets_briefed(transcript)


def await_mention(event: Event, ticket: str) -> None:
    """A quick agent calls a tool before its transcript has the message that set it going."""
    deadline = time.monotonic() + _WRITE_LAG_SECONDS
    while (transcript := tail(agent_transcript(event))) and f"ticket {ticket}" not in transcript:
        if time.monotonic() > deadline:
            return
        time.sleep(0.05)


def usage(transcript: str, ticket: str) -> Usage:
    """Since the brief with this ticket. A message fills several lines, and counts once."""
    replies = entries(transcript[max(0, transcript.find(f"ticket {ticket}")) :], '"usage"')
    used = {
        str(field(entry.get("message"), "id")): entry.get("message")
        for entry in replies
        if entry.get("type") == "assistant"
    }
    counts = [field(field(message, "usage"), kind) for message in used.values() for kind in _TOKEN_KINDS]
    models = [model for message in used.values() if isinstance(model := field(message, "model"), str)]
    return {"tokens": sum(count for count in counts if isinstance(count, int)), "model": models[-1]} if models else {}


def plan_file(event: Event) -> str | None:
    attachments = (entry.get("attachment") for entry in entries(tail(event.text("transcript_path")), "planFilePath"))
    paths = [path for attachment in attachments if isinstance(path := field(attachment, "planFilePath"), str)]
    return os.path.realpath(paths[-1]) if paths else None


def last_escape(event: Event, since: float) -> str:
    """When the user last pressed Esc, as the transcript spells a time, or "" if not after `since`."""
    start = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(since)) + f".{int(since % 1 * 1000):03d}Z"
    moments = [
        str(entry.get("timestamp", ""))
        for entry in entries(tail(event.text("transcript_path"), _RECENT), _ESCAPE)
        if entry.get("type") == "user"
        for part in items(field(entry.get("message"), "content"))
        if str(field(part, "text")).startswith(_ESCAPE)
    ]
    return max((moment for moment in moments if moment > start), default="")
