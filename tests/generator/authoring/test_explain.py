import re

import pytest

from rebut.compiler.library import load_library
from rebut.shipped import SPECS
from tests.support.conversation import Conversation
from tests.support.own_specs import asks, rebut, spec, write
from tests.support.scripts import PLAN_PATH, script_for

SHIPPED = sorted(path.stem for path in SPECS.glob("protocols/*.yaml"))


def test_it_shows_the_flow_who_sees_what_and_the_cost(project):
    rule = asks("rule", "judge", "for: f in attack.faults, max: 2, sees: [{Fault: f}]")
    write(project, "protocols/mine.yaml", spec(f"{{id: again, repeat: 3, until: rule, steps: [{rule}]}}"))
    write(project, "config.json", '{"models": {"arbiter": "haiku"}}')
    attack, rule = (len(rebut("explain", "mine", PLAN_PATH, "--brief", step).stdout) - 1 for step in ("attack", "rule"))
    assert (
        rebut("explain", "mine", PLAN_PATH).output
        == f"""\
mine: A review.
  /mine <file>
  authority read-only, deadline 30m

Steps
  attack: critic (devils-advocate)
      sees     target
      returns  faults, say
      brief    {attack:,} characters
  again: repeats, 3 rounds at most
      after    attack
      until    rule
    rule: judge (arbiter, haiku)
        for      f in attack.faults, 2 seats at most
        sees     Fault
        work of  critic in attack
        returns  say
        brief    {rule:,} characters

Outcomes (the first that holds)
  done: Done.

Cost
  1 to 7 calls to seats.
  Each call may add 1 restart if its seat dies, and each start 2 repairs of a faulty report:
  at worst 14 calls and 28 repairs.
  A resume also restarts the seats that were in flight or missing.
  Briefs are sized for {PLAN_PATH}, with short sample reports.
"""
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_every_brief_of_a_shipped_protocol_is_sized(name):
    steps = [each for step in load_library(None).protocols[name].steps for each in (step, *step.inner)]
    sizes = re.findall(r"brief +[\d,]+ characters", rebut("explain", name).output)
    assert len(sizes) == sum("returns" in step.compiled for step in steps)


def test_a_first_brief_is_the_text_that_the_seat_gets(project):
    def without_ticket(brief):
        return re.sub(r"ticket \w+", "", brief).rstrip("\n")

    shown = rebut("explain", "debate", PLAN_PATH, "--brief", "attack").stdout
    conversation = Conversation(project, script_for("debate"))
    conversation.run(f"/debate {PLAN_PATH}")
    assert without_ticket(shown) == without_ticket(conversation.briefs_for("attack")[0])


def test_earlier_reports_are_marked_as_samples():
    brief = rebut("explain", "debate", PLAN_PATH, "--brief", "defend").stdout
    assert '"title": "<sample title>"' in brief
    assert "4| Entries never expire" in brief


def test_each_seat_of_a_step_has_its_brief_shown():
    briefs = rebut("explain", "contract", "--brief", "critique").stdout
    assert re.findall(r"(?m)^\[rebut\] brief .*/(.*)", briefs) == ["pragmatist", "paranoid", "architect"]


def test_a_step_that_these_arguments_skip_is_shown_with_a_note():
    skipped, reached = (
        rebut("explain", "council", PLAN_PATH, "--mode", mode, "--brief", "write") for mode in ("read-only", "change")
    )
    assert skipped.stderr == 'note: no sample run met the conditions of "write", so they were set aside\n'
    assert reached.stderr == ""
    assert all(each.stdout.startswith("[rebut] brief council/write/writer\n") for each in (skipped, reached))


@pytest.mark.parametrize("arguments", [["auto-review", PLAN_PATH], ["second-opinion", "--diff"]])
def test_it_writes_nothing(project, home, arguments):
    def everything():
        return {path: path.is_file() and path.read_bytes() for root in (project, home) for path in root.rglob("*")}

    (project / "calc.py").write_text("changed = True\n")
    before = everything()
    assert rebut("explain", *arguments).exit_code == 0
    assert everything() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["debat"], 'there is no protocol "debat"\nhint: did you mean "debate"?'),
        (["debate", "--brief", "atack"], '"debate" has no step "atack" with a brief\nhint: did you mean "attack"?'),
        (["debate", "--breif", "attack"], 'unknown option --breif\nhint: did you mean "--brief"?'),
        (["debate", "gone.md"], "gone.md does not exist\nhint: give its path from the project's root"),
    ],
)
def test_a_slip_is_refused_with_a_hint(arguments, message):
    result = rebut("explain", *arguments)
    assert (result.exit_code, result.stderr) == (2, f"error: {message}\n")


def test_a_specs_text_cannot_steer_the_terminal(project):
    first = '{id: a, seat: critic, goal: "G\\e[2J", sees: [{"L\\e[2J": today}], returns: note}'
    write(project, "protocols/mine.yaml", spec(first=first, description='"D\\e[2J"'))
    output = "".join(rebut("explain", "mine", *more, color=True).output for more in ([], ["--brief", "a"]))
    assert output.count("\ufffd[2J") == output.count("[2J") == 4
