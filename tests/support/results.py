"""Whole runs for the tests of reports and memory, and readers for what they print."""

import json
from html.parser import HTMLParser

import cmarkgfm
from click.testing import CliRunner
from cmarkgfm.cmark import Options
from jsonschema import Draft202012Validator

from rebut.cli import main
from rebut.sources.schema_check import SCHEMAS
from tests.support.conversation import DIES, Conversation
from tests.support.scripts import PLAN_PATH, command_for, critique, opinion, quote, script_for

SCHEMA = json.loads((SCHEMAS / "result.schema.json").read_bytes())


def review(project, protocol="debate", **changes):
    return Conversation(project, script_for(protocol, **changes)).run(command_for(protocol))


def second_opinion(project, *findings, on=PLAN_PATH, **changes):
    script = script_for("second-opinion", **{"review": opinion(*findings), **changes})
    return Conversation(project, script).run(f"/second-opinion {on}")


def blocker(title="The map grows without bound", evidence=None):
    return critique(title, "blocking", evidence)


def unfinished_debate(project):
    """The defender dies. C1's quote holds, C2's is invented, and C3's cannot be checked."""
    critiques = [
        critique(),
        critique("It is invented", "major", quote("words that are not there")),
        critique("The vendor has a limit", "major", {"source": "the vendor's manual", "quote": "At most 100 keys"}),
    ]
    return review(project, attack={"critiques": critiques}, lens_review={"critiques": []}, defend=DIES)


def kept_debate(repo):
    """Its target is outside edit_roots, so the edits are kept as a diff."""
    repo.write({".rebut/config.json": '{"edit_roots": []}'})
    return review(repo.root)


def rebut(*arguments):
    return CliRunner().invoke(main, arguments)


def faults_against_the_schema(result):
    """Stricter than the published schema, in that every field must be described."""

    def closed(schema):
        if not isinstance(schema, dict):
            return schema
        shut = {"additionalProperties": False} if {"properties", "required"} <= schema.keys() else {}
        return {**{name: closed(inner) for name, inner in schema.items()}, **shut}

    return [f"{fault.json_path}: {fault.message}" for fault in Draft202012Validator(closed(SCHEMA)).iter_errors(result)]


class Page(HTMLParser):
    """`elements` holds each tag and its attributes; `texts` each piece of text and the tag that it is in."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.texts, self._inside = [], [], [""]
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._inside.append(tag)

    def handle_endtag(self, tag):
        while self._inside.pop() != tag:
            pass

    def handle_data(self, data):
        self.texts.append((self._inside[-1], data))

    @property
    def tags(self):
        return {tag for tag, _ in self.elements}

    def text(self, *, within=None, outside=("style", "title")):
        return "".join(text for tag, text in self.texts if tag not in outside and within in (None, tag))


def on_github(markdown):
    """With raw HTML let through, so that any that was smuggled in shows."""
    return Page(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))
