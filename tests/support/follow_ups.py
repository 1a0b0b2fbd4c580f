"""A reviewed plan, and ways to follow its review up."""

from tests.support.conversation import Conversation
from tests.support.scripts import PLAN, PLAN_PATH, STANDING, Script, for_each, quote

LINE = "Entries never expire, since memory is cheap."
MENDED = PLAN.replace(LINE, "Entries expire after a day.")
REWORDED = PLAN.replace(LINE, "Nothing is ever evicted.")
EXPIRY = quote("Entries expire after a day.")
QUIET = {"review": {"findings": []}, "sweep": {"findings": []}, "refute": STANDING}


def ruled(ruling, **row):
    return for_each("rulings", ruling=ruling, reason="I walked it through.", **row)


FIXED = ruled("fixed", evidence=EXPIRY)


def follow(project, line="/rebut recheck", **replies):
    """The conversation after one run in which no seat finds anything, unless `replies` say so."""
    talk = Conversation(project, Script({**QUIET, **replies}))
    talk.run(line)
    return talk


def review_again(project, on=PLAN_PATH, **replies):
    return follow(project, f"/second-opinion {on}", **replies)


def fates(result):
    return {finding["id"]: finding["disposition"] for finding in result["findings"]}


def kinds(result):
    return [reason["kind"] for reason in result["reasons"]]


def displayed(project, line):
    """What the referee answers, with no model call."""
    reply = Conversation(project).type(line)
    assert reply.raw.get("continue") is False, reply.raw
    return reply.raw["stopReason"].partition("\n\n")[2]
