"""A spec of version 2 that leaves all it can to the defaults."""

from tests.support.own_specs import installed, spec, write
from tests.support.scripts import PLAN_PATH, Script

REVIEW = """\
{id: review, seat: critic, goal: Review it., sees: [target],
   returns: {findings: {list: finding, ids: F}, gist: {type: text, optional: true, shown: In short}}}"""


def bare(*steps, first=REVIEW, **keys):
    return spec(*steps, first=first, **{"version": "2", "shapes": None, "outcomes": None, **keys})


def ruling(verdicts, examines="f in findings"):
    row = f"{{verdict: {{verdicts: {verdicts}}}, evidence: {{type: evidence, optional: true}}}}"
    rows = f"{{rows: {{one_per: examined, of: {row}}}}}"
    return f"{{id: rule, seat: judge, examines: {examines}, goal: Rule., sees: [target], returns: {rows}}}"


def conversation(project, text, **replies):
    """After one run."""
    write(project, "protocols/mine.yaml", text)
    talk = installed(project, Script(replies))
    talk.run(f"/mine {PLAN_PATH}")
    return talk


def played(project, text, rule=None, **report):
    return conversation(project, text, review=report, rule=rule)
