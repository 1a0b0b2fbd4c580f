"""Short ways to play a protocol in this process and to read what came of it."""

import json
import time

from rebut_referee.core.ledger import Ledger
from rebut_referee.markdown.names import section_body
from tests.support.conversation import Conversation
from tests.support.scripts import PLAN_PATH, command_for, quote, script_for

INVENTED = quote("Entries are kept in Redis")


def play(project, protocol, line=None, **replies):
    """The conversation after one whole run, with `replies` in place of the usual ones."""
    talk = Conversation(project, script_for(protocol, **replies))
    talk.run(line or command_for(protocol))
    return talk


def replayed(opening, events):
    ledger = Ledger(opening)
    for event in events:
        ledger.add(event)
    return ledger


def refusal(project, line):
    reply = Conversation(project).type(line)
    assert reply.decision == "block"
    return reply.reason


def rows(field, **by_id):
    """A report with one row for each keyword, which is its id."""
    return {field: [{"id": name, **row} for name, row in by_id.items()]}


def verdict(talk):
    result = talk.result
    return result["outcome"], result["clear"]


def dispositions(talk):
    return {finding["id"]: finding["disposition"] for finding in talk.result["findings"]}


def calls(talk):
    return [f"{call['step']}/{call['seat']}" + "+" * call["resumed"] for call in talk.result["calls"]]


def shown(talk, heading=None):
    """The lines or rows of the result under a heading, or those that have none."""
    sections = [each for each in talk.result["sections"] if each["heading"] == heading]
    return [line for each in sections for line in each.get("items") or each.get("rows") or [each["text"]]]


def turns(talk, step):
    """All that its speaker had been told, at each reply to a step."""
    return [turn.text for turn in talk.script.turns if turn.step == step]


def read(project, path=PLAN_PATH):
    return (project / path).read_bytes().decode()


def section(project, title, path=PLAN_PATH):
    return section_body(read(project, path), title)


def today():
    return time.strftime("%Y-%m-%d")


def configure(repo, **settings):
    repo.write({".rebut/config.json": json.dumps(settings)})


def install_skill(folder, name, text="A skill."):
    file = folder / ".claude/skills" / name / "SKILL.md"
    file.parent.mkdir(parents=True)
    file.write_text(text)
